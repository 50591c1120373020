"""Upkeep that no request or job does: finding lost jobs, expiring old ones, deleting blobs."""

import secrets
import shutil
import time
from pathlib import PurePosixPath

import structlog

from workers.recovery import Recovery
from workers.settings import LANES, Lane
from workers.storage import blobs, datasets
from workers.storage.jobs import shards_key
from workers.storage.ledger import key
from workers.storage.stores import Stores

SECONDS_BETWEEN_SWEEPS = 1.0

# Another replica takes over this long after the sweeping one dies.
_TURN_SECONDS = 4
_MAX_A_SWEEP = 500
_DAY = 86400

log = structlog.get_logger()


class Sweeper:
    """Every API process has one, and one of them acts at a time. Each step is safe to repeat."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._redis = stores.ledger.redis
        self._recovery = Recovery(stores.ledger, stores.queues, stores.settings)
        self._name = secrets.token_hex(8)
        self._suspects: dict[str, set[str]] = {}

    def recover_jobs(self) -> None:
        if not self._has_turn():
            return
        for lane in LANES:
            self._recover_abandoned(lane)
            self._resend_lost(lane)

    def free_storage(self) -> None:
        if not self._has_turn():
            return
        for job_id in self._redis.zrangebyscore(key("expiry"), 0, time.time(), 0, _MAX_A_SWEEP):
            self._stores.jobs.remove(job_id)
        for blob in self._stores.ledger.call("due_trash", limit=_MAX_A_SWEEP):
            self._delete(blob)
        if self._redis.set(key("searched-for-orphans"), 1, nx=True, ex=_DAY):
            self._stores.ledger.discard(self._orphans())

    def clear_scratch(self) -> None:
        """Remove what uploads left on this machine when their process was killed."""
        for folder in self._stores.settings.scratch_dir.glob("*"):
            if folder.stat().st_mtime < time.time() - _DAY:
                shutil.rmtree(folder, ignore_errors=True)

    def _has_turn(self) -> bool:
        self._redis.set(key("sweeper"), self._name, nx=True, ex=_TURN_SECONDS)
        if self._redis.get(key("sweeper")) != self._name:
            return False
        return bool(self._redis.expire(key("sweeper"), _TURN_SECONDS))

    def _confirmed(self, topic: str, suspects: set[str]) -> list[str]:
        """Those suspected at the last sweep too.

        A job is briefly without a message as it is accepted or dequeued, and briefly without a
        lease when Redis has been away.
        """
        confirmed = suspects & self._suspects.get(topic, set())
        self._suspects[topic] = suspects - confirmed
        return sorted(confirmed)

    def _recover_abandoned(self, lane: Lane) -> None:
        lapsed = set(self._stores.ledger.call("lapsed", lane=lane))
        for entry in self._confirmed(f"lapsed {lane}", lapsed):
            job_id, worker = entry.split()
            log.warning("worker lost", job=job_id, worker=worker)
            self._recovery.after_crash(job_id, worker)

    def _resend_lost(self, lane: Lane) -> None:
        queued = set(self._redis.zrange(key("index", lane, "queued"), 0, -1))
        unannounced = queued and queued - self._stores.queues.announced(lane)
        if lost := self._confirmed(f"lost {lane}", unannounced):
            self._stores.queues.send(lane, lost[::-1], first=True)

    def _delete(self, blob: str) -> None:
        stores = self._stores
        if not blob.startswith(datasets.FOLDER):
            stores.blobs.delete(blob)
        elif stores.ledger.call("condemn", key=blob):
            stores.blobs.delete(f"{blob}.json")
            stores.blobs.delete(f"{blob}.parquet")
        else:
            stores.ledger.discard([blob], after=2)
            return
        self._redis.zrem(key("trash"), blob)

    def _orphans(self) -> set[str]:
        """Blobs that nothing points to: left by a crash, or from before Redis was lost."""
        orphans = set(self._settled(blobs.UNFINISHED))
        for blob in [*self._settled("plots"), *self._settled("specs"), *self._settled("shards")]:
            job_id = PurePosixPath(blob).parts[1].removesuffix(".json")
            if not self._redis.exists(key("job", job_id)):
                orphans.add(shards_key(job_id) if blob.startswith("shards") else blob)
        for path in map(PurePosixPath, self._settled(datasets.FOLDER)):
            owner, dataset_id = path.parent.name, path.stem
            if path.suffix == ".parquet" and not self._stores.datasets.find(owner, dataset_id):
                orphans.add(datasets.dataset_key(owner, dataset_id))
        return orphans

    def _settled(self, folder: str) -> list[str]:
        """Blobs too old to be part of a write that is under way."""
        written = self._stores.blobs.list(folder)
        return [blob for blob, when in written.items() if when < time.time() - _DAY]
