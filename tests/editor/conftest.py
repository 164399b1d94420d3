import sys

import pytest_asyncio
import pytest_lsp
from lsprotocol import types as lsp
from support.editor import Editor

START = "from rulewright.commands.main import main; raise SystemExit(main(['lsp']))"


@pytest_lsp.fixture(
    scope="session",
    loop_scope="session",
    config=pytest_lsp.ClientServerConfig(server_command=[sys.executable, "-c", START]),
)
async def client(lsp_client: pytest_lsp.LanguageClient):
    lsp_client.feature(lsp.CLIENT_REGISTER_CAPABILITY)(lambda params: None)
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(lsp.InitializeParams(capabilities))
    yield
    await lsp_client.shutdown_session()
    assert lsp_client._server.returncode == 0


@pytest_asyncio.fixture(loop_scope="session")
async def editor(client, tmp_path):
    made = Editor(client, tmp_path / "my games é")
    yield made
    for name in list(made.texts):
        made.close(name)
