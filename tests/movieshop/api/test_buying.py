from movieshop.catalog.models import Movie
from movieshop.checkout.models import Order
from tests.recommender.api.callers import refusal


def test_a_film_is_bought_once_and_only_its_owner_gets_the_link(films, me, guest):
    Movie.objects.filter(code="heat").update(delivery_url="https://example.com/secret-link")
    cart = me.send("PUT", "cart/heat/").json()
    order = me.post("orders/", {"fingerprint": cart["fingerprint"]}).json()
    assert (order["status"], order["total"]) == ("open", cart["total"])
    assert me.post("orders/").json()["reference"] == order["reference"]
    assert me.items("library/") == []

    assert me.post(f"orders/{order['reference']}/test-payment/").json()["status"] == "paid"
    assert "secret-link" in me.get("library/")["results"][0]["delivery_url"]
    assert "secret-link" not in str([guest.get("movies/heat/"), guest.get("movies/")])
    assert me.items("cart/") == []
    assert refusal(me.send("PUT", "cart/heat/")) == (409, "conflict")


def test_a_price_that_changed_since_the_cart_was_shown_is_refused(films, me):
    seen = me.send("PUT", "cart/heat/").json()["fingerprint"]
    Movie.objects.update(price=99)
    assert refusal(me.post("orders/", {"fingerprint": seen})) == (409, "conflict")
    assert not Order.objects.exists()


def test_pretending_to_pay_fails_once_the_shop_takes_real_money(films, me, settings):
    me.send("PUT", "cart/heat/")
    reference = me.post("orders/").json()["reference"]
    settings.PAYMENT_PROVIDER = "stripe"
    assert refusal(me.post(f"orders/{reference}/test-payment/")) == (409, "conflict")
    assert me.items("library/") == []
