"""A systemd unit that keeps one of a workspace's commands running."""

import getpass
import sysconfig
from pathlib import Path

UNIT = """\
[Unit]
Description=churnwatch {command} in {root}
Wants=network-online.target
After=network-online.target

[Service]
User={user}
WorkingDirectory={root}
ExecStart="{program}" {command}
# Passwords and tokens, as NAME=value lines that root alone can read.
EnvironmentFile=-/etc/churnwatch/{folder}.env
Environment=PYTHONUNBUFFERED=1
NoNewPrivileges=yes
# When a run uses up the memory, the service lives on and reports it.
OOMPolicy=continue
KillMode=mixed
Restart=on-failure
RestartSec=30
# Refused settings need a person.
RestartPreventExitStatus=2

[Install]
WantedBy=multi-user.target"""


def service_unit(root: Path, command: str) -> str:
    program = Path(sysconfig.get_path("scripts")) / "churnwatch"
    unit = UNIT.format(command=command, root=root, folder=root.name, user=getpass.getuser(), program=program)
    return unit.replace("%", "%%")
