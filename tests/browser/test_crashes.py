from tests.crashes import KINDS, evening


def test_killing_the_server_or_the_database_during_play_loses_and_repeats_nothing(browsers):
    with evening(browsers) as play:
        for kind in KINDS * 3:
            play.survive(kind)

            assert (play.refused, play.miscounted(), play.coins_astray(), play.wounds_astray()) == ([], {}, 0, 0)
            assert play.page_has_caught_up()

        assert play.repeated
        assert len(play.melee_entries) >= 2 * len(KINDS) * 3
        assert any("PostgreSQL has stopped" in line for line in play.server.log)
