#!/bin/sh
# Installs evaldesk for this user alone, with its menu entry, icon and file types.
#
#   ./install.sh            install, or replace an earlier version
#   ./install.sh --remove   take it all away again; settings stay
set -eu

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P)
target=$HOME/.local/opt/evaldesk
link=$HOME/.local/bin/evaldesk

case "$*" in
"")
    "$here/evaldesk" --version # on a system that is too old, this stops before anything has changed
    # Copied first, so that a full disk leaves the earlier version whole.
    mkdir -p "${target%/*}" "${link%/*}"
    trap 'rm -rf "$target.new"' EXIT
    rm -rf "$target.new"
    mkdir "$target.new"
    cp -RP "$here/evaldesk" "$here/_internal" "$here/install.sh" "$target.new"
    cd /
    rm -rf "$target"
    mv "$target.new" "$target"
    "$target/evaldesk" launcher
    if [ -e "$link" ] && [ "$(readlink "$link")" != "$target/evaldesk" ]; then
        echo "$link is another installation's, and was left as it is."
    else
        ln -sf "$target/evaldesk" "$link"
    fi
    echo "Installed in $target. To remove it: $target/install.sh --remove"
    ;;
--remove)
    if [ ! -d "$target" ]; then
        echo "Nothing is installed in $target."
        exit
    fi
    "$here/evaldesk" launcher --remove
    if [ "$(readlink "$link")" = "$target/evaldesk" ]; then
        rm "$link"
    fi
    rm -rf "$target"
    echo "Removed $target"
    ;;
*)
    echo "usage: $0 [--remove]" >&2
    exit 2
    ;;
esac
