# shellcheck shell=bash
# Finding Godot, and what is had from it. Source this file.

# Sets `godot` to the program that $GODOT names, or else to the one on the path. Fails if there is none.
find_godot() {
    local name
    for name in "${GODOT:-}" godot4 godot; do
        if godot=$(command -v "$name"); then return 0; fi
    done
    return 1
}

# Has Godot write gdextension_interface.h into a folder.
dump_godot_header() { # FOLDER
    mkdir -p "$1" && (cd "$1" && "$godot" --headless --dump-gdextension-interface >/dev/null) &&
        [[ -s $1/gdextension_interface.h ]]
}

# Has the editor import a project's files, as it does on first opening it. The add-on is listed first,
# since Godot 4.6 aborts at the end of an --import during which it has discovered it.
import_godot_project() { # FOLDER
    mkdir -p "$1/.godot"
    echo res://addons/qinggong/qinggong.gdextension >"$1/.godot/extension_list.cfg"
    "$godot" --headless --path "$1" --import
}
