"""An SSH and SFTP server on loopback that accepts one key. Returns once the port is open.

python ssh_server.py PORT HOST_KEY AUTHORIZED_KEY
"""

import asyncio
import os
import socket
import subprocess
import sys

import asyncssh


def run_command(process: "asyncssh.SSHServerProcess[str]") -> None:
    done = subprocess.run(["bash", "-c", str(process.command)], capture_output=True, text=True)
    process.stdout.write(done.stdout)
    process.stderr.write(done.stderr)
    process.exit(done.returncode)


async def serve(listener: socket.socket, host_key: str, authorized_key: str) -> None:
    server = await asyncssh.listen(
        sock=listener,
        server_host_keys=[host_key],
        authorized_client_keys=authorized_key,
        process_factory=run_command,
        sftp_factory=True,
    )
    await server.wait_closed()


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
    if os.fork() == 0:
        asyncio.run(serve(listener, *sys.argv[2:]))
