from django.db import migrations, models

import morval_site.accounts.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "username",
                    models.CharField(
                        max_length=40,
                        unique=True,
                        validators=[morval_site.accounts.models.validate_name],
                        verbose_name="name",
                    ),
                ),
                ("folded_name", models.TextField(editable=False, unique=True)),
                ("email", models.EmailField(blank=True, editable=False, max_length=254)),
                ("confirmation_mailed_at", models.DateTimeField(editable=False, null=True)),
                ("reset_mailed_at", models.DateTimeField(editable=False, null=True)),
            ],
            options={
                "db_table": "morval_account",
            },
        ),
    ]
