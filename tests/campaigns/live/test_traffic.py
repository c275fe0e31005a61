from uuid import uuid4

from campaigns.live.traffic import BUSY_CAMPAIGNS, BUSY_SECONDS, Traffic


def test_one_campaign_never_makes_a_process_busy():
    traffic, campaign_id = Traffic(), uuid4()
    for _ in range(100):
        traffic.note(campaign_id, 0)

    assert not traffic.is_busy(0)


def test_many_make_it_busy_until_they_fall_quiet():
    traffic = Traffic()
    for now in (0, 100):
        for _ in range(BUSY_CAMPAIGNS):
            assert not traffic.is_busy(now)
            traffic.note(uuid4(), now)

        assert traffic.is_busy(now + 1)
        assert not traffic.is_busy(now + BUSY_SECONDS)
