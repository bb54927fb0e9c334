# shellcheck shell=bash
# Runs the exported models in clasp, PyEDA, Spin, TLC and dimod, and lints all the Python.
tools=${CARGO_TARGET_DIR:-target}/python

build() {
    build_binary
}

install() {
    need_command clasp clasp
    need_command spin spin
    need_command cc gcc libc6-dev
    need_command java default-jre-headless
    # PyEDA is built from source, in an environment of its own.
    python3 -c 'import ensurepip, os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null ||
        need python3 python3-venv python3-dev

    if ! cmp -s tests/export/requirements.txt "$tools/installed.txt" || ! "$tools/bin/python" -c ''; then
        echo "tests/run: installing the Python tools into $tools"
        python3 -m venv --clear "$tools"
        CFLAGS='-O0 -g0' "$tools/bin/python" -m pip install --quiet --disable-pip-version-check --timeout 120 \
            --no-compile --no-deps --requirement tests/export/requirements.txt
        cp tests/export/requirements.txt "$tools/installed.txt"
    fi
}

check() {
    "$tools/bin/ruff" check --quiet
    "$tools/bin/ruff" format --check --quiet
    find . \( -name target -o -name tests -o -name node_modules -o -name '.?*' \) -prune -o -name '*.py' -print0 |
        xargs -0 "$tools/bin/python" -m mypy --strict --no-error-summary --cache-dir "$tools/mypy"
    PYTHONPYCACHEPREFIX=$tools/bytecode "$tools/bin/python" -m unittest discover --start-directory tests/export
}
