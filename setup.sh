#!/usr/bin/env bash
# Installs what grading needs: for a Gradescope image when it sits in a zip from `racko-kit build`,
# and into .venv when it sits in a checkout. PYTHON chooses the interpreter.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

find_python() {
    local candidate
    for candidate in ${PYTHON:+"$PYTHON"} python3 python3.{15..10}; do
        "$candidate" -I -c 'import sys; assert sys.version_info >= (3, 10); print(sys.executable)' \
            2>/dev/null && return
        [ -z "${PYTHON:-}" ] || break
    done
    echo "setup.sh: racko-kit needs Python 3.10 or later. On Gradescope, choose the Ubuntu 22.04" \
        "base image or a newer one. Elsewhere, install it, or set PYTHON to its path." >&2
    return 2
}

apt_install() {
    apt-get update -q
    DEBIAN_FRONTEND=noninteractive apt-get install -q -y "$@"
}

# Beside source/, not in it: student code imports these, and source/ is closed to it.
pip_install() {
    "$python" -m pip install --quiet --upgrade --prefer-binary \
        --target "$here/../racko-kit-packages" -r "$here/extra-requirements.txt" "$@"
}

install_packages() {
    "$python" -m pip --version >/dev/null 2>&1 || apt_install python3-pip
    umask 022
    if ! pip_install -c "$here/extra-constraints.txt"; then
        echo "setup.sh: trying newer versions than those that the zip was built with." >&2
        pip_install
    fi
    echo "Installed:" $(cd "$here/../racko-kit-packages" && basename -s .dist-info ./*.dist-info)
}

set_up_gradescope() {
    command -v "${PYTHON:-python3}" >/dev/null || apt_install python3
    python=$(find_python)
    echo "$python" >"$here/python-path"
    [ ! -f "$here/extra-requirements.txt" ] || install_packages
    chmod go-rwx "$here"
    "$python" -I -S -X utf8 "$here/on_gradescope.py" --self-check
}

set_up_checkout() {
    local venv=${RACKO_KIT_VENV:-$here/.venv} extras=${1:+[$1]}
    python=$(find_python)
    echo "Installing racko-kit$extras into $venv" >&2
    if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1 && ! "$python" -m venv "$venv" >&2; then
        echo "setup.sh: Python's venv module is missing. On Ubuntu: apt install python3-venv" >&2
        exit 2
    fi
    "$venv/bin/python" -m pip install --quiet --no-cache-dir --no-compile --editable "$here$extras" >&2
    # Student code can't save compiled files. pip would use one core, and do pandas' own tests too.
    "$venv/bin/python" -m compileall -qq -j 0 -x 'site-packages/(mypy|.*/tests/)' "$venv/lib" || true
    "$venv/bin/racko-kit" --help >/dev/null
    cp "$here/pyproject.toml" "$venv/installed"
    [ -z "$extras" ] || cp "$here/pyproject.toml" "$venv/installed-$1"
}

if [ -f "$here/kit.json" ]; then
    set_up_gradescope
else
    set_up_checkout "${1:-}"
fi
