from tests.notice_crashes import outbox


def test_killing_the_server_loses_no_notice_and_repeats_only_one_that_was_being_sent(migrated_database):
    with outbox(migrated_database) as sending:
        sending.survive("queued")
        sending.survive("sending")

        assert (sending.lost(), sending.repeated_without_cause(), sending.secrets_logged()) == (set(), {}, [])
        assert sending.repeated()
