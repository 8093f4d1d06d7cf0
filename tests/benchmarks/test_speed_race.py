from benchmarks import speed_race
from benchmarks.speed_race import OURS, Agreement, Outcome, Race, run

AGREED = Agreement(True, "")


def test_one_peer_with_another_answer_fails_the_race(monkeypatch):
    monkeypatch.setattr(speed_race, "PAUSE_SECONDS", 0)
    peers = {"same": lambda: 1, "other": lambda: 2}
    outcome = run(Race(lambda: 1, peers, lambda a, b: Agreement(a == b, "")), repeats=2)
    assert [agreement.holds for agreement in outcome.agreements.values()] == [True, False]
    assert not outcome.agrees
    assert [len(seconds) for seconds in outcome.seconds.values()] == [2, 2, 2]


def test_the_ratio_is_of_medians_and_against_the_fastest_peer():
    seconds = {OURS: [1, 2, 30], "slow": [1, 50, 60], "fast": [5, 6, 7]}
    outcome = Outcome({"slow": AGREED, "fast": AGREED}, seconds)
    assert (outcome.fastest_peer, outcome.ratio) == ("fast", 3)
