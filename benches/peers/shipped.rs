//! A program with link-time optimisation beside its own build, and a check for secrets beside the plain list.

use std::path::PathBuf;

use crate::corpus;
use crate::measure::{Goal, print_row, usage};
use crate::support::{BINARY, Sandbox, llvm_folder};

struct Library {
    name: &'static str,
    folder: fn() -> PathBuf,
    main: &'static str,
    files: &'static str,
    /// A branch in a function that the program uses.
    place: &'static str,
}

/// One file is most of this program.
const ZLIB: Library = Library {
    name: "zlib",
    folder: corpus::zlib,
    main: "#include \"zlib.h\"
int main(int count, char **words) {
  unsigned char packed[999];
  uLongf size = sizeof packed;
  return compress(packed, &size, (Bytef *)words[0], count);
}
",
    files: "main.c adler32.c compress.c crc32.c deflate.c trees.c zutil.c",
    place: "deflate.c:1543",
};

const LUA: Library = Library {
    name: "Lua",
    folder: corpus::lua,
    main: "#include \"lauxlib.h\"
#include \"lualib.h\"
int main(int count, char **words) {
  lua_State *state = luaL_newstate();
  luaL_openlibs(state);
  return luaL_dostring(state, words[count - 1]);
}
",
    files: "*.c",
    place: "ltable.c:747",
};

fn branchwise(sandbox: &Sandbox, cache: &str, arguments: &[&str]) -> std::time::Duration {
    let [folder, cache] = ["project", cache].map(|name| sandbox.path(name).display().to_string());
    usage(&[&["env", "-C", &folder, &format!("XDG_CACHE_HOME={cache}"), BINARY], arguments].concat()).processor_time
}

fn project_with(library: &Library) -> Sandbox {
    let sandbox = Sandbox::with("project/main.c", library.main);
    sandbox.copy_files(&(library.folder)(), "project");
    sandbox
}

fn linked(library: &Library, lto: &str) {
    let Library { name, files, place, .. } = library;
    let sandbox = project_with(library);
    let clang = format!("{}/clang -O2 -flto={lto}", llvm_folder(22));
    let (compile, link) = (format!("{clang} -c {files}"), format!("{clang} -fuse-ld=lld *.o -lm -o program"));
    let build = format!("{compile} && {link}");
    let listing = branchwise(&sandbox, "cache", &["branches", ".", "--build", &build]);
    let story = branchwise(&sandbox, "cache", &["explain", ".", "--build", &build, "--at", place, "--no-remedies"]);
    let folder = sandbox.path("project").display().to_string();
    let [compile, link] =
        [compile, link].map(|command| usage(&["env", "-C", &folder, "sh", "-c", &command]).processor_time);
    print_row(
        (&format!("its build, {name} with -flto={lto}"), compile + link),
        ("`branches .`", listing),
        Goal::AtMost(3.0),
        None,
    );
    print_row(("its link", link), ("then a story", story), Goal::AtMost(1.0), None);
}

fn secrets() {
    let sandbox = project_with(&ZLIB);
    let list = ["branches", "adler32.c", "crc32.c"];
    let plain = branchwise(&sandbox, "cache", &list);
    let check = [&list[..], &["--secret=adler32_z:*buf", "--secret=crc32_z:*buf"]].concat();
    print_row(
        ("`branches`, zlib's checksums", plain),
        ("with `--secret`", branchwise(&sandbox, "other-cache", &check)),
        Goal::AtMost(1.5),
        None,
    );
}

pub fn run() {
    for library in [LUA, ZLIB] {
        linked(&library, "thin");
        linked(&library, "full");
    }
    secrets();
}
