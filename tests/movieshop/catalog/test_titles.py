import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from movieshop.catalog.converters import TextConverter
from movieshop.catalog.titles import natural_title, searchable, short_title, sort_key, words


@pytest.mark.parametrize(
    ("filed", "natural"),
    [
        ("Matrix, The", "The Matrix"),
        ("Good, the Bad and the Ugly, The", "The Good, the Bad and the Ugly"),
        ("Tenant, The (Locataire, Le)", "The Tenant (Le Locataire)"),
        ("Adventure, The (Avventura, L')", "The Adventure (L'Avventura)"),
        ("Lord of the Rings, The: The Two Towers", "The Lord of the Rings: The Two Towers"),
        ("I, Robot", "I, Robot"),
        ("Die, Mommie, Die", "Die, Mommie, Die"),
        ("Lust, Caution", "Lust, Caution"),
        ("The Matrix", "The Matrix"),
    ],
)
def test_a_filed_article_goes_back_to_the_front(filed, natural):
    assert natural_title(filed) == natural


@pytest.mark.parametrize(
    ("title", "short"),
    [
        ("Tenant, The (Locataire, Le)", "The Tenant"),
        ("(500) Days of Summer", "(500) Days of Summer"),
        ("I Am Curious (Yellow) Again", "I Am Curious (Yellow) Again"),
    ],
)
def test_only_names_in_trailing_brackets_are_dropped(title, short):
    assert short_title(title) == short


def test_sorting_ignores_articles_and_accents():
    titles = ["The Zone", "Élite", "Matrix, The", "A Bug's Life"]
    assert sorted(titles, key=sort_key) == ["A Bug's Life", "Élite", "Matrix, The", "The Zone"]


@settings(derandomize=True, deadline=None)
@given(st.text(max_size=40))
def test_any_text_is_found_by_its_own_words(text):
    assert all(f" {word}" in searchable(text) for word in words(text))


@settings(derandomize=True, deadline=None)
@given(st.text("ab./~%2F\\é \n", min_size=1, max_size=8))
def test_any_text_makes_one_segment_of_a_path_and_comes_back(text):
    segment = TextConverter().to_url(text)
    assert "/" not in segment
    assert segment not in (".", "..")
    assert TextConverter().to_python(segment) == text
