"""Backups of the whole database.

They hold rows only, and a restore has the migrations make the tables. Unlike pg_dump's files they therefore need no
program that matches the server's version, load into any PostgreSQL that Morval runs on, and carry no SQL to be run.
"""
