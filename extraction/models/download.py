"""Fetches the pretrained models once, into the cache folder. Later starts need no network."""

import asyncio
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import platformdirs
from filelock import FileLock

from graph.network import conda_channel

SPACY_PACKAGE = "spacy-model-en_core_web_md ==3.8.0"
EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
# Stored vectors are comparable only with those of the same weights.
EMBEDDING_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
EMBEDDING_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")


def cache_dir() -> Path:
    folder = Path(os.environ.get("ERSTWHILE_CACHE_DIR") or platformdirs.user_cache_dir("erstwhile"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def spacy_model() -> Path:
    """The folder to give `spacy.load`."""
    folder = cache_dir() / "en_core_web_md-3.8.0"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            partial = folder.with_name(f"{folder.name}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            # In a thread of its own, because the caller's may be running an event loop.
            with ThreadPoolExecutor(1) as pool:
                pool.submit(asyncio.run, _fetch_conda_package(SPACY_PACKAGE, partial)).result()
            partial.rename(folder)
    return next(folder.glob("site-packages/en_core_web_md/*/config.cfg")).parent


async def _fetch_conda_package(spec: str, folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    found = await Gateway().query([conda_channel()], ["noarch"], [spec], recursive=False)
    record = max((r for records in found for r in records), key=lambda r: r.build_number)
    await download_and_extract(Client(), record.url, folder, record.sha256)


def embedding_model() -> Path:
    """The folder that holds `EMBEDDING_FILES`."""
    folder = cache_dir() / "all-MiniLM-L6-v2"
    for name in EMBEDDING_FILES:
        if not (folder / name).exists():
            from huggingface_hub import hf_hub_download

            hf_hub_download(EMBEDDING_MODEL, name, revision=EMBEDDING_REVISION, local_dir=folder)
    return folder
