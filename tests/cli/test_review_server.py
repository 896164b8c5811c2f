"""What the review's server answers, from both hosts. Each test talks only to its own server."""

import http.client
import json
import resource
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit


def send(address, action, body=None, **headers):
    """The status and the body."""
    parts = urlsplit(address)
    with closing(http.client.HTTPConnection(parts.hostname, parts.port, timeout=60)) as link:
        link.request("GET" if body is None else "POST", parts.path + action, body, headers)
        response = link.getresponse()
        return response.status, response.read()


def ask(address, action, **request):
    status, body = send(address, action, json.dumps(request))
    assert status == 200, body
    return json.loads(body)


def checked(view):
    return int(view["progress"][0][1])


def test_only_its_own_page_is_answered(either_review):
    with either_review.serving() as (_, address):
        port, token = urlsplit(address).port, urlsplit(address).path.strip("/")
        answer = json.dumps({"row": 1, "answer": "late"})
        for wrong in ["", token[:-1], token[:-1] + "x"]:
            assert send(address.replace(token, wrong), "answer", answer)[0] == 403
            assert send(address.replace(token, wrong), "")[0] == 403
        for host in [f"other.invalid:{port}", f"127.0.0.1.invalid:{port}", ""]:
            assert send(address, "answer", answer, Host=host)[0] == 403
        for origin in ["http://other.invalid", "null", f"http://127.0.0.1:{port + 1}"]:
            assert send(address, "answer", answer, Origin=origin)[0] == 403
        assert send(address, "answer")[0] == send(address, "../data.csv")[0] == 404
        assert checked(ask(address, "show")) == 0

        tunnel = {"Host": "localhost:9", "Origin": "http://localhost:9"}
        assert send(address, "answer", answer, **tunnel)[0] == 200
        sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        listening = [each[1] for each in sockets if each[3] == "0A"]
        assert [each for each in listening if each.endswith(f":{port:04X}")] == [
            f"0100007F:{port:04X}"
        ]


def test_a_bad_request_changes_nothing(either_review):
    with either_review.serving() as (_, address):
        rows = [{"row": row, "answer": "late"} for row in (0, 401, -1, 1.5, "1", None)]
        others = [[], {"row": 1}, {"row": 1, "answer": 1}, {"row": 1, "answer": "", "is_new": True}]
        for body in [b"{", b"\xff", *map(json.dumps, rows + others)]:
            assert send(address, "answer", body)[0] == 400, body
        view = ask(address, "answer", row=1, answer="lat")
        assert (view["unknown_class"], checked(view)) == ("lat", 0)


def test_ctrl_c_ends_it_with_a_summary(either_review):
    with either_review.serving() as (server, address):
        ask(address, "answer", row=1, answer=None)
        server.send_signal(signal.SIGINT)
        assert server.stdout.read().split()[:3] == [b"rows", b"checked", b"1"]
        assert server.wait() == 0


def test_a_port_that_is_taken_is_refused(either_review):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        assert "another port" in either_review.cli.refuses(*either_review.COMMAND, "--port", port)


def test_answers_from_many_tabs_and_a_sheet_are_all_kept(either_review):
    review = either_review
    with review.serving() as (_, address), ThreadPoolExecutor(4) as tabs:
        model = tabs.submit(send, address, "model", "{}")
        answers = [
            tabs.submit(ask, address, "answer", row=row, answer="late") for row in range(1, 31)
        ]
        review.take("row,answer\n31,late\n32,late\n")
        assert all(each.result() for each in answers)
        assert checked(ask(address, "show")) == 32
        review.write(model.result()[1], "model.json")
    assert set(review.labels()[:32]) == {"late"}
    assert len(review.predict(review.table)) == 400


def test_a_stale_tab_is_told_and_undoes_nothing_that_it_did_not_show(review):
    with review.serving() as (_, address):
        ask(address, "answer", row=1, answer="late")
        assert "'late' elsewhere" in ask(address, "answer", row=1, answer="repaid")["notice"]
        assert ask(address, "undo", row=1)["last"] == {"row": 1, "answer": "late"}

        ask(address, "answer", row=2, answer="late")
        assert checked(ask(address, "undo", row=1)) == 2
        review.take("row,answer\n3,late\n4,late\n")
        view = ask(address, "undo", row=4)
        assert checked(view) == 4
        assert view["notice"].startswith("Nothing was undone")


def test_a_drawn_row_is_sent_without_any_hint(review):
    sheet = review.filled_sheet().astype({"row": int}).set_index("row")
    with review.serving() as (_, address):
        view = ask(address, "show")
        for _ in sheet.index:
            card = view["card"]
            hints = [
                "doubt" in card,
                "similar" in card,
                any(choice["is_suggested"] for choice in card["choices"]),
                any(value["is_reason"] for value in card["values"]),
            ]
            assert hints == [sheet.suggested_label[card["number"]] != ""] * 4
            view = ask(address, "answer", row=card["number"], answer=card["label"])


def test_an_answer_that_cannot_be_written_is_not_acknowledged(review):
    with review.serving() as (server, address):
        row = ask(address, "show")["card"]["number"]
        limits = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (len(review.state()) + 5, limits[1]))
        assert send(address, "answer", json.dumps({"row": row, "answer": "late"}))[0] == 500
        assert checked(ask(address, "show")) == 0
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, limits)
        ask(address, "answer", row=row, answer="late")
    assert review.json()["checked"] == 1


def test_the_download_is_the_users_own_file_with_labels_changed(either_review):
    review = either_review
    original = review.table.to_csv(index=False, sep=";", lineterminator="\r\n")
    review.write(original)
    other = {"late": "repaid", "repaid": "late"}[review.table.label[0]]
    with review.serving() as (_, address):
        assert ask(address, "answer", row=1, answer=other)["copy_name"] == "corrected-data.csv"
        answered, corrected = (send(address, each, "{}")[1] for each in ("answered", "corrected"))
    assert answered.decode() == original.replace(review.table.label[0], other, 1)
    review("--corrected", "copy.csv")
    assert corrected == (review.cli.folder / "copy.csv").read_bytes()
    assert (review.cli.folder / "data.csv").read_bytes() == original.encode()
