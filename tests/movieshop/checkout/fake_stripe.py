"""The part of Stripe's HTTP API that the shop uses, served on loopback for the real SDK.

It enforces the rules that Stripe documents for those calls, and signs its own webhooks.
"""

import copy
import hashlib
import hmac
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

SECRET_KEY = "sk_test_fake"
WEBHOOK_SECRET = "whsec_fake"
MINIMUM_CHARGE = 50
#: Smaller than the shop asks for, so that it has to follow pages.
PAGE_SIZE = 2


class Rejected(Exception):
    def __init__(self, status, code=None, kind="invalid_request_error"):
        self.answer = status, {"error": {"type": kind, "code": code, "message": f"Fake: {code}"}}


def new_id(prefix):
    return f"{prefix}_{secrets.token_hex(8)}"


def signature(body, secret=WEBHOOK_SECRET, age=0):
    stamp = int(time.time()) - age
    digest = hmac.new(secret.encode(), f"{stamp}.{body}".encode(), hashlib.sha256).hexdigest()
    return f"t={stamp},v1={digest}"


def event(kind, subject):
    """A webhook's body: a snapshot of the object as it is now."""
    return json.dumps(
        {"id": new_id("evt"), "object": "event", "type": kind, "data": {"object": subject}}
    )


class FakeStripe(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.lock = threading.Lock()
        self.sessions, self.intents, self.sent = {}, {}, {}
        self.refunds, self.disputes = [], []
        self.answers, self.in_flight = {}, set()
        self.down = False
        self.lose_answers = False
        self.new_refund_status = "succeeded"
        self.on_create = lambda params: None

    # What shoppers, banks and the dashboard do. Each returns the webhook that follows.

    def pay(self, order, *, delayed=False):
        session = self.sessions[order.session_id]
        assert session["status"] == "open", "Only an open session can be paid."
        intent = {
            "id": new_id("pi"),
            "object": "payment_intent",
            "amount": session["amount_total"],
            "currency": session["currency"],
            "status": "processing" if delayed else "succeeded",
            "latest_charge": {"id": new_id("ch"), "object": "charge", "disputed": False},
        }
        self.intents[intent["id"]] = intent
        session.update(status="complete", url=None, payment_intent=intent["id"])
        session["payment_status"] = "unpaid" if delayed else "paid"
        return event("checkout.session.completed", session)

    def clear(self, order):
        self._intent(order)["status"] = "succeeded"
        self.sessions[order.session_id]["payment_status"] = "paid"
        return event("checkout.session.async_payment_succeeded", self.sessions[order.session_id])

    def bounce(self, order):
        self._intent(order)["status"] = "requires_payment_method"
        return event("checkout.session.async_payment_failed", self.sessions[order.session_id])

    def expire(self, order):
        return event("checkout.session.expired", self._expire(order.session_id))

    def refund_in_dashboard(self, order, amount):
        params = {"payment_intent": self._intent(order)["id"], "amount": amount}
        return event("refund.created", self._refund(params))

    def fail_last_refund(self):
        self.refunds[-1]["status"] = "failed"
        return event("refund.failed", self.refunds[-1])

    def close_dispute(self, order, status):
        intent = self._intent(order)
        intent["latest_charge"]["disputed"] = True
        self.disputes.append(
            {"id": new_id("du"), "object": "dispute", "status": status}
            | {key: intent[key] for key in ("amount", "currency")}
            | {"payment_intent": intent["id"]}
        )
        return event("charge.dispute.closed", self.disputes[-1])

    def _intent(self, order):
        return self.intents[self.sessions[order.session_id]["payment_intent"]]

    # The API.

    def answer(self, method, path, params, key):
        if self.down:
            return Rejected(503, kind="api_error").answer
        with self.lock:
            if key in self.in_flight:
                return Rejected(409, "idempotency_key_in_use").answer
            if key in self.answers:
                first, answer = self.answers[key]
                return answer if first == params else Rejected(400, kind="idempotency_error").answer
            if key:
                self.in_flight.add(key)
        try:
            answer = 200, copy.deepcopy(self._route(method, path, params))
            if key:
                self.answers[key] = params, answer
        except Rejected as rejected:
            answer = rejected.answer
        self.in_flight.discard(key)
        return Rejected(504, kind="api_error").answer if self.lose_answers else answer

    def _route(self, method, path, params):
        match [method, *path.strip("/").split("/")]:
            case ["POST", "v1", "checkout", "sessions"]:
                return self._create(params)
            case ["GET", "v1", "checkout", "sessions", id]:
                session = self._session(id)
                if params.get("expand[0]") != "payment_intent.latest_charge":
                    return session
                return session | {"payment_intent": self.intents.get(session["payment_intent"])}
            case ["POST", "v1", "checkout", "sessions", id, "expire"]:
                return self._expire(id)
            case ["POST", "v1", "refunds"]:
                return self._refund(params)
            case ["GET", "v1", "refunds" | "disputes" as kind]:
                return self._list(path, getattr(self, kind), params)
        raise Rejected(404)

    def _session(self, id):
        if id not in self.sessions:
            raise Rejected(404, "resource_missing")
        return self.sessions[id]

    def _create(self, params):
        self.on_create(params)
        amounts = [int(value) for name, value in params.items() if name.endswith("[unit_amount]")]
        if len(amounts) > 100 or not 1800 <= int(params["expires_at"]) - time.time() <= 86400:
            raise Rejected(400)
        if sum(amounts) < MINIMUM_CHARGE:
            raise Rejected(400, "amount_too_small")
        id = new_id("cs")
        self.sent[id] = params
        self.sessions[id] = {
            "id": id,
            "object": "checkout.session",
            "status": "open",
            "payment_status": "unpaid",
            "payment_intent": None,
            "amount_total": sum(amounts),
            "currency": params["line_items[0][price_data][currency]"],
            "client_reference_id": params["client_reference_id"],
            "url": f"{self.url}/pay/{id}",
        }
        return self.sessions[id]

    def _expire(self, id):
        session = self._session(id)
        if session["status"] != "open":
            raise Rejected(400)
        session.update(status="expired", url=None)
        return session

    def _refund(self, params):
        intent, amount = self.intents[params["payment_intent"]], int(params["amount"])
        earlier = [each for each in self.refunds if each["payment_intent"] == intent["id"]]
        left = intent["amount"] - sum(r["amount"] for r in earlier if r["status"] != "failed")
        if not 0 < amount <= left:
            raise Rejected(400, "charge_already_refunded")
        reference = params.get("metadata[refund]")
        self.refunds.append(
            {
                "id": new_id("re"),
                "object": "refund",
                "amount": amount,
                "currency": intent["currency"],
                "payment_intent": intent["id"],
                "status": self.new_refund_status,
                "created": int(time.time()),
                "metadata": {"refund": reference} if reference else {},
            }
        )
        return self.refunds[-1]

    def _list(self, path, objects, params):
        found = [
            each
            for each in reversed(objects)
            if params.get("payment_intent") in (None, each["payment_intent"])
            and each.get("created", 0) >= int(params.get("created[gte]", 0))
        ]
        if after := params.get("starting_after"):
            found = found[[each["id"] for each in found].index(after) + 1 :]
        more = len(found) > PAGE_SIZE
        return {"object": "list", "url": path, "data": found[:PAGE_SIZE], "has_more": more}


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        address = urlsplit(self.path)
        if address.path.startswith("/pay/"):
            return self.send(200, "text/html", "<title>Fake Stripe</title><h1>Fake Stripe</h1>")
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        if self.headers["Authorization"] == f"Bearer {SECRET_KEY}":
            params, key = dict(parse_qsl(form or address.query)), self.headers["Idempotency-Key"]
            status, body = self.server.answer(self.command, address.path, params, key)
        else:
            status, body = Rejected(401).answer
        return self.send(status, "application/json", json.dumps(body))

    do_GET = do_POST = serve

    def send(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        if status >= 500:
            self.send_header("Stripe-Should-Retry", "false")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *args):
        pass
