from io import BytesIO
from random import Random
from xml.etree import ElementTree

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image

from movieshop.catalog.posters import design_poster
from movieshop.catalog.posters.canvas import Canvas
from movieshop.catalog.posters.styles import ANY, STYLES

MOTIFS = {motif.__name__: motif for style in (ANY, *STYLES.values()) for motif in style.motifs}


@pytest.mark.parametrize("name", MOTIFS)
def test_every_motif_draws_well_formed_shapes(name):
    for seed in range(20):
        canvas = Canvas(Random(seed), ANY.palettes[0])
        MOTIFS[name](canvas)
        assert len(ElementTree.fromstring(f"<svg>{''.join(canvas.shapes)}</svg>")) >= 3


def test_a_film_keeps_its_poster_and_others_differ():
    draw = design_poster.__wrapped__
    posters = [draw(seed=str(n), title="Same", genres="Drama") for n in range(50)]
    assert posters[0] == draw(seed="0", title="Same", genres="Drama")
    assert len({poster.art for poster in posters}) >= 48


def test_a_title_stays_text_on_its_poster(client, make_movie):
    make_movie("x", title="</svg><script>x</script>", directors=['"><b>'])
    text = client.get("/movies/").text
    assert '<span class="poster-title">&lt;/svg&gt;&lt;script&gt;' in text
    assert "<script>x" not in text
    assert "<b>" not in text


def test_an_uploaded_poster_wins_over_a_linked_one_and_is_served(client, make_movie):
    movie = make_movie("heat", poster_url="https://posters.example/heat.jpg")
    assert 'src="https://posters.example/heat.jpg"' in client.get("/movies/").text
    image = BytesIO()
    Image.new("RGB", (2, 3)).save(image, "PNG")
    movie.poster.save("heat.png", ContentFile(image.getvalue()))
    assert 'src="/media/posters/heat.png"' in client.get("/movies/").text
    response = client.get("/media/posters/heat.png")
    assert (response["Content-Type"], response.getvalue()) == ("image/png", image.getvalue())


@pytest.mark.parametrize("name", ["private.csv", "posters/../private.csv", "posters/%00"])
def test_other_stored_files_are_not_served(client, db, name):
    default_storage.save("private.csv", ContentFile(b"private"))
    assert client.get(f"/media/{name}").status_code == 404
