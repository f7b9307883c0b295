"""`gradus env`, and grading in what it builds. Only apt's own mirror is ever contacted."""

import base64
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

from conftest import WAYS, Gradus, Sandboxed

SECRET = "correct-horse-battery"
RESULTS = "/autograder/results/results.json"

# Without root, each build over the system first copies every folder of /usr.
without_root_too = pytest.mark.parametrize("box", [way for way in WAYS if way != "polling"], indirect=True)


@pytest.fixture(params=["default"])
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


@without_root_too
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


@without_root_too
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
    done = box.run("env", "build", "lab")
    assert "closed it" not in done.stderr
    key = done.stdout.strip()
    assert not Path("/gradus-test-kit").exists() and not Path("/opt/kit").exists()
    for _ in range(2):
        result = grade(box)
        assert result["score"] == 1, result
    box.write("lab", {"tests/test.py": "edited", "tests/added.py": ""})
    assert grade(box)["environment"] == key
    box.write("lab", {"data": "2"})
    assert "no environment is built" in box.run("grade", "lab", "ann", status=3).stderr


def test_what_setup_closed_stays_closed_to_another_user(box):
    gradescope(box, """set -e
if false; then useradd ghost; fi
useradd runner
for folder in /answers /opt/answers /usr/local/answers; do mkdir $folder; echo 42 > $folder/a; chmod 700 $folder; done
echo 42 > /opt/key; chmod 600 /opt/key
mkdir /scratch; chown runner /scratch
chmod 700 /autograder/source/tests
""", """
test $(id -u ghost) != $(id -u runner)
""" + ("""
for file in /answers/a /opt/answers/a /usr/local/answers/a /opt/key; do
    grep 42 $file
    if runuser -u runner -- cat $file; then exit; fi
done
runuser -u runner -- touch /scratch/made
""" if os.geteuid() == 0 else ""), {"tests/a": ""})
    assert "deleted /autograder/source/tests or closed it" in box.run("env", "build", "lab").stderr
    [result] = box.results("lab", "ann", status=None)
    assert result["score"] == 1 or os.geteuid() != 0 and "second user id" in result["error"], result


def test_a_checker_uses_the_layer(box):
    box.write("lab", {"gradus.yaml": json.dumps({"environment": {"script": "setup.sh"}, "tests": [
        {"run": "echo 42", "checker": "sh check.sh"}, {"run": "echo 41", "checker": "sh check.sh"}]}),
        "setup.sh": "umask 077; mkdir /opt/kit; echo 42 > /opt/kit/answer\n", "check.sh": 'cmp /opt/kit/answer "$3"'})
    build(box)
    assert [test["score"] for test in grade(box)["tests"]] == [1, 0]


def test_the_command_for_an_image_can_be_pasted(box):
    tiny_system(box.folder / "my system")
    native(box, {"script": "setup.sh"}, ["true"], {"setup.sh": "true\n"})
    done = box.run("grade", "lab", "ann", "--dialect", "native", "--image", "my system", status=3)
    assert "`gradus env build lab --dialect native --image 'my system'`" in done.stderr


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
    assert not (root / "etc/apt").exists()
    assert (root / "opt/note").stat().st_mode & 0o7777 == 0o755
    assert_passes(grade(box), 1)


@without_root_too
def test_a_failed_build_leaves_nothing(box):
    tiny_system(box.folder / "system", "mkdir", "chmod", "seq")
    gradescope(box, """#!/bin/sh -e
mkdir -p /opt/a/b; chmod 0 /opt/a; seq 100; printf 'no \\033luck\\n' >&2; exit 7
""", "true")
    done = box.run("env", "build", "lab", "--image", "system", status=3)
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


def b64(data):
    return base64.b64encode(data).decode()


def module_hash(files):
    lines = "".join(f"{hashlib.sha256(files[name].encode()).hexdigest()}  {name}\n" for name in sorted(files))
    return "h1:" + b64(hashlib.sha256(lines.encode()).digest())


def publish(folder, module, version, files):
    """Makes `folder` a Go module proxy, and a checksum database with one record. Returns the database's key."""
    def openssl(*arguments):
        return subprocess.check_output(["openssl", *arguments], cwd=folder)

    go_mod = f"module {module}\n"
    files = {f"{module}@{version}/{name}": text for name, text in files.items()}
    record = f"{module} {version} {module_hash(files)}\n{module} {version}/go.mod {module_hash({'go.mod': go_mod})}\n"
    leaf = hashlib.sha256(b"\0" + record.encode()).digest()
    tree = f"go.sum database tree\n1\n{b64(leaf)}\n"
    Gradus(folder).write(".", {"tree": tree})
    openssl("genpkey", "-algorithm", "ed25519", "-out", "key")
    key = b"\1" + openssl("pkey", "-in", "key", "-pubout", "-outform", "der")[-32:]
    key_id = hashlib.sha256(b"sums.test\n" + key).digest()[:4]
    signature = b64(key_id + openssl("pkeyutl", "-sign", "-rawin", "-inkey", "key", "-in", "tree"))
    Gradus(folder).write(".", {
        f"{module}/@v/{version}.zip": pack(files), f"{module}/@v/{version}.mod": go_mod, f"{module}/@v/list": version,
        f"{module}/@v/{version}.info": json.dumps({"Version": version}), "tile/8/0/000.p/1": leaf,
        f"lookup/{module}@{version}": f"0\n{record}\n{tree}\n\u2014 sums.test {signature}\n"})
    return f"sums.test+{key_id.hex()}+{b64(key)}"


@pytest.fixture
def go_proxy(tmp_path):
    """Offers one module from tmp_path, and gives the variables that make Go ask nowhere else."""
    class Handler(http.server.SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=tmp_path)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        url = f"http://127.0.0.1:{server.server_port}"
        yield lambda *module: {"GOPROXY": url, "GOSUMDB": f"{publish(tmp_path, *module)} {url}", "GONOSUMDB": "none",
                               "GONOPROXY": "none", "no_proxy": "127.0.0.1"}
        server.shutdown()


def test_a_newer_go_comes_through_the_proxy_and_is_verified(box, go_proxy, tmp_path):
    version = "v0.0.1-go1.99.1.linux-" + subprocess.check_output(["go", "env", "GOHOSTARCH"], text=True).strip()
    env = go_proxy("golang.org/toolchain", version, {"bin/go": "#!/bin/sh\necho go1.99.1\n", "pkg/tool/vet": ""})
    box.write("lab", {"autograder.config.json": json.dumps({"tests": [{"name": "TestA", "points": 1}]}),
                      "replacement_files/go.mod": "module lab\n", "custom_setup.sh": "GO_VERSION=1.99.2\n"})
    assert "Go 1.99.2 cannot be fetched" in box.run("env", "build", "lab", env=env, status=3).stderr
    box.write("lab", {"custom_setup.sh": "GO_VERSION=1.99.1\ngo version > /opt/seen\n"})
    assert (box.store / build(box, env=env) / "root/opt/seen").read_text() == "go1.99.1\n"
    altered = pack({f"golang.org/toolchain@{version}/{name}": "" for name in ["bin/go", "pkg/tool/vet"]})
    (tmp_path / f"golang.org/toolchain/@v/{version}.zip").write_bytes(altered)
    assert "checksum mismatch" in box.run("env", "build", "lab", "--force", env=env, status=3).stderr


@pytest.mark.parametrize("kind", ["gradus.yaml", "go-autograder"])
def test_a_go_module_is_there_offline(box, go_proxy, tmp_path, kind):
    env = go_proxy("example.com/m", "v1.0.0", {"go.mod": "module example.com/m\n", "m.go": "package m\nconst N = 42\n"})
    files = {"go.mod": "module lab\ngo 1.18\nrequire example.com/m v1.0.0\n",
             "go.sum": "".join((tmp_path / "lookup/example.com/m@v1.0.0").read_text().splitlines(True)[1:3]),
             "a_test.go": 'package lab\nimport ("testing"; "example.com/m")\n'
                          "func TestA(t *testing.T) { if m.N != N { t.Fail() } }\n"}
    box.write("lab", {
        "gradus.yaml": files | {"gradus.yaml": json.dumps({
            "environment": {"go": "example.com/m@v1.0.0"}, "files": ["go.mod", "go.sum"],
            "tests": [{"go_test": "a_test.go"}]})},
        "go-autograder": {f"replacement_files/{name}": text for name, text in files.items()} | {
            "autograder.config.json": json.dumps({"tests": [{"name": "TestA", "points": 1}]}),
            "custom_setup.sh": "GO_VERSION=1.18\n"}}[kind])
    box.write("ann", {"a.go": "package lab\nconst N = 42\n"})
    build(box, env=env)
    assert_passes(grade(box), 1)


def test_a_vendored_go_module_is_not_fetched(box):
    box.write("lab", {"autograder.config.json": json.dumps({"tests": [{"name": "TestA", "points": 1}]}),
                      "custom_setup.sh": "GO_VERSION=1.18\n", "replacement_files/go.sum": "",
                      "replacement_files/go.mod": "module lab\ngo 1.18\nrequire example.com/m v1.0.0\n",
                      "replacement_files/vendor/modules.txt": "# example.com/m v1.0.0\n"})
    build(box, env={"GOPROXY": "off"})
    shutil.rmtree(box.folder / "lab/replacement_files/vendor")
    assert "GOPROXY=off" in box.run("env", "build", "lab", env={"GOPROXY": "off"}, status=3).stderr


def tiny_system(folder, *more):
    """A shell and a few tools of this machine, with their libraries."""
    for name in ["sh", "cat", "cp", "rm", "grep", "tail", *more]:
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


@without_root_too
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
