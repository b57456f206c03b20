//! A program with link-time optimisation beside its own build, and a check for secrets beside the plain list.

use std::path::PathBuf;

use serde_json::Value;

use crate::corpus;
use crate::measure::{Goal, print_row, usage};
use crate::support::{self, BINARY, Sandbox, llvm_folder};

/// A story's cost depends on its function, so each program is asked about in several places.
const PLACES: usize = 5;

struct Library {
    name: &'static str,
    folder: fn() -> PathBuf,
    main: &'static str,
    files: &'static str,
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

/// Spread evenly over the jumps that the program has.
fn places(sandbox: &Sandbox, build: &str) -> Vec<String> {
    let mut command = sandbox.command(&["branches", ".", "--build", build, "--format=json"]);
    command.current_dir(sandbox.path("project")).env("XDG_CACHE_HOME", sandbox.path("cache"));
    let listing: Value = serde_json::from_str(&support::run(&mut command, "").ok()).unwrap();
    let branches = listing["files"].as_array().unwrap().iter().flat_map(|file| file["branches"].as_array().unwrap());
    let jumps: Vec<_> = branches.filter(|it| it["added"] == false && it["copies"][0]["form"] == "branch").collect();
    let picked = (0..PLACES).map(|at| jumps[(2 * at + 1) * jumps.len() / (2 * PLACES)]);
    picked.map(|jump| format!("{}:{}", jump["path"].as_str().unwrap(), jump["line"])).collect()
}

fn linked(library: &Library, lto: &str) {
    let Library { name, files, .. } = library;
    let sandbox = project_with(library);
    let clang = format!("{}/clang -O2 -flto={lto}", llvm_folder(22));
    let (compile, link) = (format!("{clang} -c {files}"), format!("{clang} -fuse-ld=lld *.o -lm -o program"));
    let build = format!("{compile} && {link}");
    let listing = branchwise(&sandbox, "cache", &["branches", ".", "--build", &build]);
    let ask = |place: &String| {
        branchwise(&sandbox, "cache", &["explain", ".", "--build", &build, "--at", place, "--no-remedies"])
    };
    let mut stories: Vec<_> = places(&sandbox, &build).iter().map(ask).collect();
    stories.sort();
    let folder = sandbox.path("project").display().to_string();
    let [compile, link] =
        [compile, link].map(|command| usage(&["env", "-C", &folder, "sh", "-c", &command]).processor_time);
    print_row(
        (&format!("its build, {name} with -flto={lto}"), compile + link),
        ("`branches .`", listing),
        Goal::AtMost(3.0),
        None,
    );
    print_row(("its link", link), ("then a story, the median", stories[PLACES / 2]), Goal::AtMost(1.0), None);
    print_row(("its link", link), ("the costliest story", stories[PLACES - 1]), Goal::AtMost(1.0), None);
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
