"""What each chat service that the manual names is sent, as a local server receives it."""

import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trustme
from markdown_it import MarkdownIt

from shortlist.engine.notifications import services

LINK = "https://jobs.example.com/app/roles/back-end"
LINES = [f"3 strong applicants for C# & .NET (m/f). {LINK}", f"Mail is down. {LINK}"]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"ok")

    def log_message(self, *_):
        pass


@pytest.fixture
def chat(monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with HTTPServer(("127.0.0.1", 0), _Handler) as server, authority.cert_pem.tempfile() as trusted:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.posts, server.host = [], f"127.0.0.1:{server.server_port}"
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", trusted)
        # These two services' hosts cannot be set in an address.
        here = f"https://{server.host}"
        monkeypatch.setattr("apprise.plugins.slack.NotifySlack.webhook_url", here)
        monkeypatch.setattr("apprise.plugins.discord.NotifyDiscord.notify_url", here)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def shown_by_teams(chat, text):
    assert services.send(f"workflows://{chat.host}/0123456789abcdef/signature", text)
    written = chat.posts[0]["attachments"][0]["content"]["body"][-1]["text"]
    assert "\\." not in written
    return MarkdownIt().render(written).splitlines()


def test_teams_gets_a_line_for_each_piece_of_news_with_a_link_that_works(chat):
    assert shown_by_teams(chat, "\n".join(LINES)) == [
        f'<p>3 strong applicants for C# &amp; .NET (m/f). <a href="{LINK}">{LINK}</a></p>',
        f'<p>Mail is down. <a href="{LINK}">{LINK}</a></p>',
    ]


def test_a_title_stays_text_in_teams(chat):
    assert shown_by_teams(chat, "For *Lead* [QA](x) <b>_now_") == [
        "<p>For *Lead* [QA](x) &lt;b&gt;_now_</p>"
    ]


def test_slack_gets_plain_text_with_its_links_whole(chat):
    assert services.send("slack://T0AAAAAAA/B0BBBBBBB/secret", "\n".join(LINES))
    assert chat.posts[0]["attachments"][0]["text"] == "\n".join(LINES).replace("&", "&amp;")


def test_discord_gets_plain_text_with_its_links_whole(chat):
    assert services.send("discord://123456789012345678/secret", "\n".join(LINES))
    assert chat.posts[0]["content"].splitlines() == ["Shortlist", *LINES]


def test_a_webhook_gets_the_text_as_it_is(chat):
    assert services.send(f"jsons://{chat.host}/path", "\n".join(LINES))
    assert chat.posts[0]["message"].splitlines() == LINES
