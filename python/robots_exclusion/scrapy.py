"""For Scrapy: a ROBOTSTXT_PARSER, and a middleware that also keeps Crawl-delay and ROBOTSTXT_PURPOSE."""

import functools
import logging
import time
from dataclasses import dataclass, field

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.httpobj import urlparse_cached
from twisted.internet.defer import DeferredLock

from ._policy import File, parse

__all__ = ["RobotParser", "RobotsMiddleware"]

logger = logging.getLogger(__name__)

# The seconds until a site is asked again: after an answer, and after a failure.
REFRESH, RETRY = 24 * 3600, 60
# The keys under which a request's meta has the gap that its site asks for, and that site's host.
GAP, HOST = "robotstxt_gap", "robotstxt_host"


class RobotParser:
    """Has the methods of scrapy.robotstxt.RobotParser."""

    def __init__(self, file: File) -> None:
        self.policy = functools.lru_cache(maxsize=16)(file.for_agent)

    @classmethod
    def from_crawler(cls, crawler: Crawler | None, robotstxt_body: bytes) -> "RobotParser":
        return cls(parse(robotstxt_body))

    def allowed(self, url: str | bytes, user_agent: str | bytes) -> bool:
        return self.policy(user_agent or "*").allowed(url)

    def crawl_delay(self, user_agent: str | bytes) -> float | None:
        return self.policy(user_agent or "*").crawl_delay


@dataclass
class Site:
    parser: RobotParser | None = None
    expires: float = 0
    lock: DeferredLock = field(default_factory=DeferredLock)


@dataclass
class Pace:
    """What is known of one of the downloader's slots."""

    latency: float = 0
    # The delay that Scrapy's settings or AutoThrottle want, and the one that was put in its place.
    own: float = 0
    imposed: float | None = None


class RobotsMiddleware:
    """Takes the place of Scrapy's RobotsTxtMiddleware, which allows everything when a server fails."""

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        # Naming this middleware is a wish to obey, so only a False that the user has set turns it off.
        if settings.getpriority("ROBOTSTXT_OBEY") and not settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self._crawler = crawler
        self._purpose: str | None = settings.get("ROBOTSTXT_PURPOSE")
        if self._purpose:
            # A misspelt purpose stops the crawl before it starts.
            parse(b"").for_agent("*").usage("/", self._purpose)
        self._sites: dict[str, Site] = {}
        self._paces: dict[str, Pace] = {}
        crawler.signals.connect(self._slow_down, signals.request_reached_downloader)
        crawler.signals.connect(self._note_latency, signals.response_downloaded)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "RobotsMiddleware":
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        url = urlparse_cached(request)
        if request.meta.get("dont_obey_robotstxt") or url.scheme not in ("http", "https"):
            return
        parser = await self._parser(f"{url.scheme}://{url.netloc}")
        settings = self._crawler.settings
        agent = settings["ROBOTSTXT_USER_AGENT"] or request.headers.get(b"User-Agent") or settings["USER_AGENT"]
        policy = parser.policy(agent or "*")
        decision = policy.explain(request.url)
        if not decision.allowed:
            self._drop(request, f"line {decision.line}" if decision.line else decision.reason)
        if self._purpose:
            usage = policy.usage(request.url, self._purpose)
            if usage.stance == "refused":
                self._drop(request, usage.source)
        # A redirect inherits the slot of the host that it came from, and would go round the pace of its own.
        earlier = request.meta.get(HOST)
        if earlier and earlier != url.hostname and request.meta.get("download_slot") == earlier:
            del request.meta["download_slot"]
        request.meta[GAP], request.meta[HOST] = policy.gap(), url.hostname

    def _drop(self, request: Request, cause: str) -> None:
        logger.debug("Forbidden by robots.txt (%r): %s", cause, request)
        self._crawler.stats.inc_value("robotstxt/forbidden")
        raise IgnoreRequest(f"Forbidden by robots.txt ({cause})")

    async def _parser(self, origin: str) -> RobotParser:
        site = self._sites.setdefault(origin, Site())
        await maybe_deferred_to_future(site.lock.acquire())
        try:
            if site.parser is None or time.monotonic() >= site.expires:
                fresh = RobotParser(await self._download(origin))
                failed = fresh.policy("*").explain("/").reason == "unreachable"
                site.expires = time.monotonic() + (RETRY if failed else REFRESH)
                if site.parser is None and failed:
                    logger.warning("Requests to %s are dropped until its robots.txt can be fetched", origin)
                if site.parser is None or not failed:
                    site.parser = fresh
            return site.parser
        finally:
            site.lock.release()

    async def _download(self, origin: str) -> File:
        # The file may lie behind a redirect to another domain.
        meta = {"dont_obey_robotstxt": True, "allow_offsite": True}
        request = Request(f"{origin}/robots.txt", priority=1000, meta=meta, callback=NO_CALLBACK)
        self._crawler.stats.inc_value("robotstxt/request_count")
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            logger.warning("Cannot download %s: %r", request.url, error)
            return parse(b"", status=0)
        self._crawler.stats.inc_value(f"robotstxt/response_status_count/{response.status}")
        return parse(response.body, status=response.status)

    def _pace(self, request: Request) -> Pace:
        return self._paces.setdefault(self._crawler.engine.downloader.get_slot_key(request), Pace())

    def _note_latency(self, request: Request) -> None:
        downloader = self._crawler.engine.downloader
        began = downloader.slots[downloader.get_slot_key(request)].lastseen
        # Scrapy does not say by which clock it keeps that. Its download_latency starts later, and would cut the gap.
        now = time.time() if began > time.monotonic() else time.monotonic()
        self._pace(request).latency = now - began
        self._slow_down(request)

    def _slow_down(self, request: Request) -> None:
        gap = request.meta.get(GAP)
        if not gap:
            return
        downloader, pace = self._crawler.engine.downloader, self._pace(request)
        slot = downloader.slots[downloader.get_slot_key(request)]
        if slot.delay != pace.imposed:
            pace.own = slot.delay
        # Scrapy counts from when it began the last request, which may have reached the server much later.
        pace.imposed = max(pace.own, gap + pace.latency)
        slot.delay, slot.randomize_delay, slot.concurrency = pace.imposed, False, 1
