"""Puts the workbench into JupyterLab's launcher, through jupyter-server-proxy.

Copy this into Jupyter's folder of settings, such as /etc/jupyter. docs/workbench.md has the steps.
"""

import os
import secrets

# The names by which browsers reach the hub, with commas between them.
HOSTS = os.environ.get("CLTUTOR_ALLOW_HOST", "hub.example.edu")

# Jupyter knows who is logged in. The token keeps other users of the machine from the port itself.
TOKEN = secrets.token_hex(16)

SERVER = {
    "command": ["cltutor", "serve", "--no-browser", "--port", "{port}"],
    "environment": {"CLTUTOR_TOKEN": TOKEN, "CLTUTOR_ALLOW_HOST": HOSTS},
    "mappath": lambda path: f"/{TOKEN}{path}",
    "timeout": 60,
    "launcher_entry": {"title": "cltutor"},
}
get_config().ServerProxy.servers.update({"cltutor": SERVER})  # noqa: F821
