"""Real Scrapy crawls real nginx, whose log is the evidence."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from itertools import pairwise

import pytest

pytest.importorskip("scrapy", minversion="2.14")

DELAY = 0.3
ROBOTS = f"User-agent: *\nDisallow: /*.pdf$\nDisallow: /cart\nCrawl-delay: {DELAY}\nContent-Signal: /paid ai-train=no\n"
LINKS = ["/1", "/2", "/3", "/4", "/paid", "/moved", "/cart", "/a.pdf"]
NGINX = """
daemon off; master_process off; pid pid; events {}
http {
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
    log_format times '$msec $request_uri'; access_log log times; default_type text/html;
    server {
        listen 127.0.0.1:%d;
        location = /robots.txt { %s }
        location = /moved { return 302 /cart/moved; }
        location /away { return 302 http://localhost:$server_port/far$uri; }
        location / { return 200 '%s'; }
    }
}
"""
SPIDER = """
import json, sys, scrapy, scrapy.crawler
class Spider(scrapy.Spider):
    name, start_urls = "test", sys.argv[2:]
    def parse(self, response):
        yield from response.follow_all(css="a")
process = scrapy.crawler.CrawlerProcess(json.loads(sys.argv[1]) | {"TELNETCONSOLE_ENABLED": False})
process.crawl(Spider)
process.start()
"""
PARSER = {"ROBOTSTXT_PARSER": "robots_exclusion.scrapy.RobotParser"}
BOTH = PARSER | {"DOWNLOADER_MIDDLEWARES": {
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "robots_exclusion.scrapy.RobotsMiddleware": 100,
}}
ALLOWED = {"/robots.txt", "/", "/1", "/2", "/3", "/4", "/paid", "/moved"}


def crawl(folder, settings, robots="root .;", start=("/", "/1", "/a/../cart")):
    """Returns the times and paths in the log."""
    nginx = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
    if not nginx:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    page = "".join(f'<a href="{link}">link</a>' for link in LINKS)
    (folder / "robots.txt").write_text(ROBOTS)
    (folder / "conf").write_text(NGINX % (port, robots, page))
    with subprocess.Popen([nginx, "-p", folder, "-c", "conf", "-e", "stderr"]) as server:
        try:
            while not (folder / "pid").exists():
                assert server.poll() is None
                time.sleep(0.02)
            urls = [f"http://127.0.0.1:{port}{path}" for path in start]
            subprocess.run([sys.executable, "-c", SPIDER, json.dumps(settings), *urls], check=True, timeout=120)
        finally:
            server.terminate()
    lines = [line.split() for line in (folder / "log").read_text().splitlines()]
    return [float(at) for at, _ in lines], [path for _, path in lines]


@pytest.mark.parametrize("more, refused", [
    ({}, set()),
    ({"ROBOTSTXT_PURPOSE": "ai-training", "AUTOTHROTTLE_ENABLED": True, "AUTOTHROTTLE_START_DELAY": 0}, {"/paid"}),
])
def test_no_blocked_url_and_no_gap_under_the_delay(tmp_path, more, refused):
    times, paths = crawl(tmp_path, BOTH | more)
    assert set(paths) == ALLOWED - refused and paths.count("/robots.txt") == 1
    least = min(later - earlier for earlier, later in pairwise(times))
    print("least gap", least)
    assert least >= DELAY - 0.001  # the log has whole milliseconds


def test_a_redirect_from_another_host_keeps_the_delay(tmp_path):
    times, paths = crawl(tmp_path, BOTH, start=[f"/away/{n}" for n in range(5)])
    at_target = [at for at, path in zip(times, paths) if not path.startswith(("/away", "/robots.txt"))]
    assert sum(path.startswith("/far") for path in paths) == 5
    assert min(later - earlier for earlier, later in pairwise(at_target)) >= DELAY - 0.001


def test_a_failing_server_is_left_alone(tmp_path):
    assert set(crawl(tmp_path, BOTH, robots="return 503;")[1]) == {"/robots.txt"}


def test_the_parser_alone(tmp_path):
    # One start: Scrapy 2.14's own middleware asks no parser about some requests that wait for the file.
    assert set(crawl(tmp_path, PARSER | {"ROBOTSTXT_OBEY": True}, start=["/"])[1]) == ALLOWED
