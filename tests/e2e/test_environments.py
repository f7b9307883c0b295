"""`gradus env`, and grading in what it builds. Only apt's own mirror is ever contacted."""

import fcntl
import hashlib
import http.server
import io
import json
import os
import re
import shutil
import signal
import subprocess
import tarfile
import tempfile
import threading
import time
import zipfile
from pathlib import Path

import pytest

from conftest import WAYS, Sandboxed

SECRET = "correct-horse-battery"
RESULTS = "/autograder/results/results.json"


@pytest.fixture(params=[way for way in WAYS if way != "polling"])
def box(request):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        box = Sandboxed(Path(folder), request.param)
        box.env |= {"XDG_DATA_HOME": f"{folder}/data", "XDG_CONFIG_HOME": f"{folder}/config"}
        box.store = box.folder / "data/gradus/environments"
        box.write("ann", {"empty": ""})
        yield box


def native(box, environment, commands, files=None):
    tests = [{"name": f"t{n}", "run": command} for n, command in enumerate(commands)]
    config = {"tests": tests} | ({"environment": environment} if environment else {})
    box.write("lab", {"gradus.yaml": json.dumps(config), **(files or {})})


def gradescope(box, setup, check, files=None):
    """An autograder that gives 1 point if the commands of `check` all succeed."""
    run = f"#!/bin/bash\nset -ex\n{check}\necho '{{\"score\": 1}}' > {RESULTS}\n"
    box.write("lab", {"setup.sh": setup, "run_autograder": run, **(files or {})})


def build(box, *arguments, **options):
    return box.run("env", "build", "lab", *arguments, **options).stdout.strip()


def grade(box, *arguments):
    [result] = box.results("lab", "ann", *arguments)
    return result


def assert_passes(result, count):
    assert [test["status"] for test in result["tests"]] == ["pass"] * count, result


def pack(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def wheel(answer):
    info = "sample-1.0.dist-info"
    return pack({"sample.py": f"ANSWER = {answer}\n", f"{info}/RECORD": "",
                 f"{info}/METADATA": "Metadata-Version: 2.1\nName: sample\nVersion: 1.0\n",
                 f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"})


def test_an_apt_package_is_there_offline_and_not_on_the_host(box):
    package = next(name for name in ["hello", "figlet", "sl"] if not Path("/usr/share/doc", name).exists())
    native(box, {"apt": [package]}, [
        f"dpkg -L {package} | grep -E '^/usr/(bin|games)/.' | xargs ls",
        f"apt-get update && sudo apt-get install -y {package}",
        "! touch /usr/bin/new /etc/new /var/new && ! ls /etc/shadow && test $(whoami) = student"])
    done = box.run("env", "build", "lab")
    assert "only unpacked" not in done.stderr
    key = done.stdout.strip()
    result = grade(box)
    assert_passes(result, 3)
    assert result["environment"] == key
    assert not Path("/usr/share/doc", package).exists()
    assert subprocess.run(["dpkg", "-s", package], capture_output=True).returncode == 1
    assert "already built" in box.run("env", "build", "lab").stderr
    assert "--no-sandbox cannot use" in box.run("grade", "lab", "ann", "--no-sandbox", status=None).stderr


def test_a_package_of_the_host_can_be_replaced(box):
    before = os.stat("/usr/bin/hostname")
    gradescope(box, "apt-get install --reinstall -y hostname\n", "hostname\nif apt-get install absent; then exit; fi")
    key = build(box)
    assert (box.store / key / "root/usr/bin/hostname").is_file()
    assert os.stat("/usr/bin/hostname").st_ctime_ns == before.st_ctime_ns
    assert grade(box)["score"] == 1


def test_a_wheel_is_installed_and_its_content_is_in_the_key(box):
    name = "sample-1.0-py3-none-any.whl"
    native(box, {"pip": [name]}, ["python3 -c 'import sample; assert sample.ANSWER == 42'", "pip install sample"],
           {name: wheel(42)})
    first = build(box)
    assert_passes(grade(box), 2)
    assert subprocess.run(["/usr/bin/python3", "-c", "import sample"], capture_output=True).returncode == 1
    box.write("lab", {name: wheel(43)})
    assert grade(box)["environment"] is None
    assert build(box) != first


def test_a_script_written_for_ubuntu_survives(box):
    gradescope(box, """#!/usr/bin/env bash
set -e
sudo pip3 install /autograder/source/*.whl
adduser --disabled-password --gecos '' runner
systemctl start nothing
sleep 1000 &
for folder in /root/.local/bin /opt/kit /gradus-test-kit; do
    mkdir -p $folder
    printf '#!/bin/sh\\necho ok\\n' > $folder/tool
    chmod 700 $folder/tool
done
cp /autograder/source/data /autograder/source/made
""".replace("\n", "\r\n"), """
python3 -c 'import sample'; id runner; tool; /opt/kit/tool; /gradus-test-kit/tool
cmp source/data source/made
test ! -e /opt/kit/left; touch /opt/kit/left /root/left
""" + ("useradd another" if os.geteuid() == 0 and not box.user else ""),
        {"sample-1.0-py3-none-any.whl": wheel(1), "data": "1", "tests/test.py": "old"})
    key = build(box)
    assert not Path("/gradus-test-kit").exists() and not Path("/opt/kit").exists()
    for _ in range(2):
        result = grade(box)
        assert result["score"] == 1, result
    box.write("lab", {"tests/test.py": "edited", "tests/added.py": ""})
    assert grade(box)["environment"] == key
    box.write("lab", {"data": "2"})
    assert "no environment is built" in box.run("grade", "lab", "ann", status=3).stderr


def test_a_build_cannot_write_to_the_host_and_keeps_no_password(box):
    box.write("config", {"pip/pip.conf": f"[global]\nindex-url = http://ann:{SECRET}@localhost/\n"})
    native(box, {"script": "setup.sh"}, ["grep -x built /opt/note"], {"setup.sh": f"""set -ex
grep -q ann: "$PIP_CONFIG_FILE"; test -n "$ftp_proxy"
for path in /proc/sys/kernel/core_pattern /proc/sysrq-trigger /dev "$PIP_CONFIG_FILE" /gradus/given/host/etc/apt; do
    if env -u LD_PRELOAD test -w $path; then exit 1; fi
done
grep -E ' /dev/null [^ ]+ ro,' /proc/mounts
test ! -e {box.folder}; test ! -e /etc/machine-id
echo built > /opt/note; chmod 4700 /opt/note
"""})
    root = box.store / build(box, env={"ftp_proxy": f"http://ann:{SECRET}@localhost/"}) / "root"
    assert subprocess.run(["grep", "-rq", SECRET, box.store]).returncode == 1
    assert not list(root.glob("etc/apt/sources*")) and not list(root.glob("etc/apt/a*.conf*"))
    assert (root / "opt/note").stat().st_mode & 0o7777 == 0o755
    assert_passes(grade(box), 1)


def test_a_failed_build_leaves_nothing(box):
    gradescope(box, "mkdir -p /opt/a/b; chmod 0 /opt/a; seq 100; printf 'no \\033luck\\n' >&2; exit 7\n", "true")
    done = box.run("env", "build", "lab", status=3)
    assert "setup.sh failed with status 7" in done.stderr and "100\nno \\x1bluck" in done.stderr
    assert os.listdir(box.store) == []


def test_an_interrupted_build_leaves_nothing(box):
    gradescope(box, "touch /opt/started; sleep 300\n", "true")
    with box.start("env", "build", "lab") as process:
        while process.poll() is None and not (box.store / ".draft/root/opt/started").exists():
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    assert os.listdir(box.store) == []


def test_two_builds_make_one_environment_which_can_be_listed_and_removed(box):
    gradescope(box, "touch /opt/made\n", "test -e /opt/made")
    processes = [box.start("env", "build", "lab") for _ in range(2)]
    [key] = {process.communicate()[0].decode().strip() for process in processes}
    assert os.listdir(box.store) == [key]
    assert box.run("env", "list").stdout.startswith(key)

    manifest = box.store / key / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"packages": "others"}))
    assert "packages have changed" in box.run("grade", "lab", "ann").stderr
    assert build(box, "--force") == key
    assert json.loads(manifest.read_text())["packages"] != "others"

    in_use = os.open(box.store / key, os.O_RDONLY)
    fcntl.flock(in_use, fcntl.LOCK_SH)
    assert "in use" in box.run("env", "remove", key, status=3).stderr
    os.close(in_use)
    box.run("env", "remove", "lab")
    assert os.listdir(box.store) == []
    box.run("env", "remove", key, status=2)


@pytest.fixture
def go_proxy():
    """Offers Go 1.99.1, and no other."""
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            match = re.fullmatch(r"/golang.org/toolchain/@v/(v0\.0\.1-go1\.99\.1\.linux-\w+)\.zip", self.path)
            if not match:
                return self.send_error(404)
            top = f"golang.org/toolchain@{match[1]}"
            self.send_response(200)
            self.end_headers()
            self.wfile.write(pack({f"{top}/bin/go": "#!/bin/sh\necho go1.99.1\n", f"{top}/pkg/tool/vet": ""}))

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield {"GOPROXY": f"http://127.0.0.1:{server.server_port},off", "no_proxy": "127.0.0.1"}
        server.shutdown()


def test_a_newer_go_comes_through_the_proxy(box, go_proxy):
    box.write("lab", {"autograder.config.json": json.dumps({"tests": [{"name": "TestA", "points": 1}]}),
                      "replacement_files/go.mod": "module lab\n", "custom_setup.sh": "GO_VERSION=1.99.2\n"})
    assert "Go 1.99.2 cannot be fetched" in box.run("env", "build", "lab", env=go_proxy, status=3).stderr
    box.write("lab", {"custom_setup.sh": "GO_VERSION=1.99.1\ngo version > /opt/seen\n"})
    assert (box.store / build(box, env=go_proxy) / "root/opt/seen").read_text() == "go1.99.1\n"


def tiny_system(folder):
    """A shell and a few tools of this machine, with their libraries."""
    for name in ["sh", "cat", "cp", "rm", "grep", "tail"]:
        program = f"/bin/{name}"
        for path in [program, *re.findall(r"/\S+", subprocess.check_output(["ldd", program], text=True))]:
            (folder / path[1:]).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, folder / path[1:])
    return folder


def tar(files, folder=None):
    """A text that starts with -> is a link."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        if folder:
            archive.add(folder, ".")
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            if content.startswith(b"->"):
                entry.type, entry.linkname = tarfile.SYMTYPE, content[2:].decode()
            else:
                entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


def oci(layers):
    files = {"oci-layout": b'{"imageLayoutVersion": "1.0.0"}'}

    def blob(data):
        digest = hashlib.sha256(data).hexdigest()
        files[f"blobs/sha256/{digest}"] = data
        return {"digest": f"sha256:{digest}", "size": len(data)}

    manifest = blob(json.dumps({"layers": [blob(layer) for layer in layers]}).encode())
    return tar(files | {"index.json": json.dumps({"manifests": [manifest]}).encode()})


def docker(layers):
    files = {f"{n}/layer.tar": layer for n, layer in enumerate(layers)}
    return tar(files | {"manifest.json": json.dumps([{"Layers": list(files)}]).encode()})


@pytest.mark.parametrize("wrap", [oci, docker])
def test_an_archive_is_unpacked_layer_by_layer(box, wrap):
    lower = tar({"a/gone": b"", "a/kept": b"old", "b/hidden": b""}, tiny_system(box.folder / "system"))
    upper = tar({"a/.wh.gone": b"", "a/kept": b"new", "b/fresh": b"", "b/.wh..wh..opq": b""})
    box.write(".", {"image.tar": wrap([lower, upper])})
    native(box, None, ["test \"$(echo /a/* /b/*)\" = '/a/kept /b/fresh' && grep new /a/kept", "test ! -e /usr/bin/env"])
    assert_passes(grade(box, "--image", "image.tar"), 2)


def test_a_folder_is_a_base_to_build_on(box):
    tiny_system(box.folder / "system")
    native(box, {"script": "setup.sh"}, ["grep built /usr/note"], {"setup.sh": "#!/bin/sh\necho built > /usr/note\n"})
    assert "env build lab --image system" in box.run("grade", "lab", "ann", "--image", "system", status=3).stderr
    build(box, "--image", "system")
    assert_passes(grade(box, "--image", "system"), 1)
    assert not (box.folder / "system/usr/note").exists()


def test_an_image_reaches_nothing_outside(box):
    outside = box.write("outside", {"mine": "safe"})
    native(box, None, ["true"])
    link = tar({"out": b"->" + bytes(outside), f"../../../../../../../..{outside}/new": b""})
    box.write(".", {"image.tar": oci([link, tar({"out/.wh.mine": b"", "out/mine": b"changed"})]), "text": "words"})
    for image in ["image.tar", "text", "absent", "ann"]:
        assert f"--image {image}" in box.run("env", "build", "lab", "--image", image, status=2).stderr
    assert os.listdir(outside) == ["mine"] and (outside / "mine").read_text() == "safe"
    assert os.listdir(box.store) == []
