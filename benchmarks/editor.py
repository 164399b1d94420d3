"""Time from an edit to its message, and to a list of completions, in the largest bundled rulebook.

The real command is driven through pipes. Each edit mistypes a name in another line, without saving.
The server's processor time, which a busy machine disturbs less, is read from /proc.
The exit status is 1 if the 95th percentile for messages is over half a second.

    python benchmarks/editor.py [EDITS]
"""

import asyncio
import os
import random
import re
import statistics
import sys
import time
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient
from rulewright.loading.catalogue import bundled_paths

MOST_SECONDS = 0.5
PAUSE = 2  # seconds, in which the server finishes its other passes


def server_seconds():
    """The processor time of this program's one child."""
    children = (Path(task, "children").read_text() for task in Path("/proc/self/task").iterdir())
    (child,) = " ".join(children).split()
    fields = Path(f"/proc/{child}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


async def timed(waited_for):
    wall, processor = time.perf_counter(), server_seconds()
    assert await waited_for
    return time.perf_counter() - wall, server_seconds() - processor


async def measure(path, edits):
    client, text, uri = LanguageClient("benchmark", "1"), path.read_text("utf-8"), path.as_uri()
    noticed = asyncio.Event()

    @client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def published(params):
        if any(f"slip{version}`" in found.message for found in params.diagnostics):
            noticed.set()

    await client.start_io(sys.executable, "-m", "rulewright", "lsp")
    await client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
    client.initialized(lsp.InitializedParams())
    item = lsp.TextDocumentItem(uri, "rulewright", 0, text)
    client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
    places = [found.end() for found in re.finditer(r"(?m)^ +(let \w+ =|if) p\.", text)]
    messages, completions = [], []
    for version, at in enumerate(random.Random(1).choices(places, k=edits), 1):
        await asyncio.sleep(PAUSE)
        noticed.clear()
        edited = re.sub(r"\w+", f"slip{version}", text[at:], count=1)
        change = lsp.TextDocumentContentChangeWholeDocument(text[:at] + edited)
        document = lsp.VersionedTextDocumentIdentifier(version, uri)
        client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
        messages.append(await timed(asyncio.wait_for(noticed.wait(), 30)))
        await asyncio.sleep(PAUSE)
        cursor = lsp.Position(text.count("\n", 0, at), at - text.rfind("\n", 0, at) - 1)
        request = lsp.CompletionParams(lsp.TextDocumentIdentifier(uri), cursor)
        completions.append(await timed(client.text_document_completion_async(request)))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return messages, completions


def main():
    path = max(bundled_paths().values(), key=lambda path: path.stat().st_size)
    found = asyncio.run(measure(path, int(sys.argv[1]) if sys.argv[1:] else 20))
    print(f"{path.stem}, in milliseconds: median, 95th percentile")
    slowest = {}
    for what, times in zip(("messages", "completion"), found, strict=True):
        for clock, seconds in zip(("wall", "processor"), zip(*times, strict=True), strict=True):
            slowest[what, clock] = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
            median = statistics.median(seconds)
            print(f"{what:<11}{clock:<10}{1000 * median:6.0f}{1000 * slowest[what, clock]:6.0f}")
    return int(slowest["messages", "wall"] > MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
