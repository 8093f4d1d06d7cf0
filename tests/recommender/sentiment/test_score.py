import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.sentiment import score

PRAISE = [
    "a terrifying, brutal horror masterpiece",
    "A bleak, violent and utterly gripping war film.",
    "Never boring.",
    "Not bad at all",
    "It does not disappoint.",
    "The bad guy is wonderful",
    "terribly funny",
    "Slow at first, but the last hour is superb.",
    "Despite a weak script, the cast is good.",
    "I can\u2019t recommend it enough",
    "No. This is great.",
    "Not only clever, it is moving",
    "too good",
    "I've never laughed so hard",
    "I didn't expect to love it",
    "The 2 stars have chemistry",
    "A must-see",
    "9/10",
    "4.5 stars",
    "underrated",
    "\U0001f525\U0001f525",
    "\u2764\ufe0f",
    ":)",
]
SCORN = [
    "boring",
    "BORING!!!",
    "overrated",
    "Wooden acting and a forgettable plot.",
    "So clich\u00e9d",
    "I don't think it is very good.",
    "It could have been great.",
    "Lacks any suspense",
    "Beautiful to look at, but dull.",
    "Far too long",
    "too sweet",
    "Never have I been so bored",
    "best avoided",
    "perfectly awful",
    "horribly edited",
    "Don't waste your evening",
    "A love story with no chemistry",
    "2 out of 10",
    "1 star",
    "\U0001f44e",
    ":(",
]
DESCRIPTIONS = [
    *["serial killer", "dark comedy", "zombies", "time travel", "war", "murder", "revenge"],
    *["grief", "disturbing", "mental illness", "disaster", "post-apocalyptic", "bad guys"],
    *["slow burn", "hate crime", "Great Depression", "no dialogue", "9/11", "drag queens"],
    *["anti-hero", "tragedy", "torture", "sad", "loneliness", "No Country for Old Men"],
]


@pytest.mark.parametrize("text", PRAISE)
def test_praise_is_positive(text):
    assert score(text) > 0.2


@pytest.mark.parametrize("text", SCORN)
def test_scorn_is_negative(text):
    assert score(text) < -0.2


@pytest.mark.parametrize("tag", DESCRIPTIONS)
def test_a_description_is_never_a_complaint(tag):
    assert 0 <= score(tag) < 0.3


@pytest.mark.parametrize("text", ["", " \n", "...", "\u6620\u753b", "seen on 3/4/2020"])
def test_text_without_a_verdict_scores_zero(text):
    assert score(text) == 0


def test_stronger_words_score_further_from_zero():
    ladder = ["awful", "very dull", "dull", "slightly dull", "okay", "good", "a masterpiece"]
    scores = [score(text) for text in ladder]
    assert scores == sorted(set(scores))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text() | st.sampled_from([*PRAISE, *SCORN, "0/5", "1.2.3/10"])).map(" ".join))
def test_any_text_scores_within_bounds(text):
    assert -1 <= score(text) <= 1


def calls_to_score(text):
    calls = []
    sys.setprofile(lambda *event: calls.append(None))
    try:
        score(text)
    finally:
        sys.setprofile(None)
    return len(calls)


@pytest.mark.parametrize("unit", ["good ", "not bad but ", "\U0001f60d", "1/", "e\u0301"])
def test_work_grows_in_step_with_length(unit):
    score(unit)
    assert calls_to_score(unit * 2000) < 11 * calls_to_score(unit * 200)


def test_four_in_five_real_review_sentences_get_the_right_sign(shared_data):
    lines = (shared_data / "sentiment" / "imdb_labelled.txt").read_text("utf-8").split("\n")
    labelled = [line.rsplit("\t", 1) for line in lines if line]
    right = sum((score(text) > 0) == (label.strip() == "1") for text, label in labelled)
    assert right / len(labelled) >= 0.8
