"""Macros for each kind of target in Weir.

`pch` names the precompiled header of a C++ target: "standard", "test", "mlir",
"protobuf" (with MLIR) or "emitter" (MLIR with the dialects that kernels use).
The last three also link their libraries.
"""

load("@weir_sdk//:sdk.bzl", "PREFIX")

_PCH_LIBRARIES = {
    "emitter": [Label("//third_party/llvm:mlir")],
    "mlir": [Label("//third_party/llvm:mlir")],
    "protobuf": [Label("//third_party/llvm:mlir"), Label("//third_party/protobuf")],
    "standard": [],
    "test": [],
}

# These run once for each node or command at most, and build in half the time unoptimised.
_COLD_PACKAGES = [
    "compiler/algorithms",
    "compiler/aot",
    "compiler/bridge/tpu",
    "compiler/bridge/spmd",
    "compiler/expand",
    "compiler/lite",
    "compiler/lite/builder",
    "compiler/lite/from_stablehlo",
    "compiler/lite/fusion",
    "compiler/lite/legalize",
    "compiler/gradients",
    "compiler/graph",
    "compiler/lite/quantize",
    "compiler/lite/raise",
    "compiler/ops",
    "runtime/api/c",
    "runtime/api/devices",
    "runtime/api/graph",
    "tools/cli",
    "tools/weir_translate",
]

def ships_in_libraries(package):
    """Whether `weir compile` may link a package's code into its users' libraries."""
    return package.startswith("runtime/") and not package.startswith("runtime/api")

def _with_pch(rule, name, pch, hot = False, copts = [], deps = [], **kwargs):
    cold = not hot and (kwargs.get("testonly") or native.package_name() in _COLD_PACKAGES)
    if cold and pch in ["mlir", "standard"]:
        header = Label("//tools/build:{}_unoptimized".format(pch))
        level = ["-O0"]
    else:
        header = Label("//tools/build:" + pch)
        level = ["-O0"] if pch == "test" else ([] if hot else ["-O1"])

    # The objects then hold their bitcode too, from which other architectures' code is made.
    if ships_in_libraries(native.package_name()) and not kwargs.get("testonly"):
        level = level + ["-flto=thin", "-ffat-lto-objects"]
    rule(
        name = name,
        additional_compiler_inputs = [header],
        copts = ["-include-pch", "$(location {})".format(header)] + level + copts,
        # Otherwise `//...` links a shared library of each target, which nothing loads.
        linkstatic = True,
        deps = depset([native.package_relative_label(dep) for dep in deps] + _PCH_LIBRARIES[pch]).to_list(),
        **kwargs
    )

def weir_cc_library(name, pch = "standard", hot = False, srcs = None, hdrs = None, **kwargs):
    """A library, by default of NAME.cc and NAME.h.

    Args:
      name: the target's name.
      pch: its precompiled header.
      hot: whether it handles tensors' elements, and so repays full optimisation.
      srcs: its sources.
      hdrs: its headers.
      **kwargs: as for cc_library.
    """
    _with_pch(
        native.cc_library,
        name,
        pch,
        hot,
        srcs = native.glob([name + ".cc"], allow_empty = True) if srcs == None else srcs,
        hdrs = native.glob([name + ".h"], allow_empty = True) if hdrs == None else hdrs,
        **kwargs
    )

def _program(rule, name, pch, srcs, deps, copts, testonly, **kwargs):
    # Only cc_library can take a precompiled header.
    _with_pch(
        native.cc_library,
        name + "_objects",
        pch,
        srcs = srcs or [name + ".cc"],
        copts = copts,
        deps = deps,
        alwayslink = True,
        tags = kwargs.get("tags"),
        testonly = testonly,
        visibility = ["//visibility:private"],
    )
    rule(name = name, deps = [name + "_objects"], testonly = testonly, **kwargs)

def weir_cc_binary(name, pch = "standard", srcs = None, deps = [], copts = [], testonly = False, **kwargs):
    """A program, by default of NAME.cc."""
    _program(native.cc_binary, name, pch, srcs, deps, copts, testonly, **kwargs)

def weir_cc_test(name, pch = "test", srcs = None, deps = [], copts = [], **kwargs):
    """A GoogleTest program, by default of NAME.cc."""
    deps = deps + [Label("//third_party/googletest")]
    _program(native.cc_test, name, pch, srcs, deps, copts, True, **kwargs)

def weir_filecheck_test(name, src, tools = [Label("//tools:weir-opt")], data = [], tags = []):
    """Runs the `RUN:` lines of a file, with FileCheck, not, split-file and `tools` on the path.

    In those lines %s is the file, %S its folder and %t a scratch path. A tool
    is called by its target's name.

    Args:
      name: the test's name.
      src: the file.
      tools: the programs under test.
      data: other files that the lines read.
      tags: as for any test.
    """
    programs = tools + [Label("@weir_sdk//:" + tool) for tool in ["FileCheck", "not", "split-file"]]
    native.sh_test(
        name = name,
        srcs = [Label("//tools/build:run_filecheck_test.sh")],
        args = ["$(rootpath {})".format(src)] + [
            "{}=$(rootpath {})".format(native.package_relative_label(program).name, program)
            for program in programs
        ],
        data = [src] + programs + data,
        tags = tags,
    )

# buildifier: disable=unnamed-macro
def weir_filecheck_tests():
    """A test called NAME_test for each of the package's tests/NAME.mlir."""
    for src in native.glob(["tests/*.mlir"]):
        weir_filecheck_test(
            name = src.removeprefix("tests/").removesuffix(".mlir") + "_test",
            src = src,
        )

def weir_tablegen(name, src, outs, includes = [], **kwargs):
    """Runs mlir-tblgen, and makes a header-only library of what it writes.

    Args:
      name: the library's name.
      src: the .td file.
      outs: maps each file to write to its flags, such as "-gen-op-decls".
      includes: the project's other .td files that `src` includes.
      **kwargs: as for cc_library.
    """
    native.genrule(
        name = name + "_tablegen",
        srcs = [src] + includes,
        outs = outs.keys(),
        cmd = " && ".join([
            "$(location @weir_sdk//:mlir-tblgen) {} -I{} -I{}/include $(location {}) -o $(location {})".format(
                flags,
                Label("//:BUILD").workspace_root or ".",
                PREFIX,
                src,
                out,
            )
            for out, flags in outs.items()
        ]),
        tools = ["@weir_sdk//:mlir-tblgen"],
    )
    native.cc_library(name = name, textual_hdrs = outs.keys(), **kwargs)

def weir_dialect_tablegen(name, types = False):
    """Generates the dialect and the ops of the package's ops.td, for the package's own use.

    Args:
      name: the library's name.
      types: whether ops.td defines types too.
    """
    outs = {
        "dialect.cc.inc": "-gen-dialect-defs",
        "dialect.h.inc": "-gen-dialect-decls",
        "ops.cc.inc": "-gen-op-defs",
        "ops.h.inc": "-gen-op-decls",
    }
    if types:
        outs |= {"types.cc.inc": "-gen-typedef-defs", "types.h.inc": "-gen-typedef-decls"}
    weir_tablegen(name, "ops.td", outs, visibility = ["//visibility:private"])

def weir_proto_library(name, srcs, imports = [], **kwargs):
    """Compiles .proto files to C++.

    Args:
      name: the library's name.
      srcs: this package's .proto files.
      imports: the other .proto files that they import.
      **kwargs: as for weir_cc_library; `deps` names the libraries of `imports`.
    """
    sources = [src.removesuffix(".proto") + ".pb.cc" for src in srcs]
    headers = [src.removesuffix(".proto") + ".pb.h" for src in srcs]
    root = Label("//:BUILD").workspace_root or "."
    native.genrule(
        name = name + "_protoc",
        srcs = srcs + imports,
        outs = sources + headers,
        cmd = "$(location @weir_sdk//:protoc) -I{0} --cpp_out=$(GENDIR)/{0} {1}".format(
            root,
            " ".join(["$(location {})".format(src) for src in srcs]),
        ),
        tools = ["@weir_sdk//:protoc"],
    )
    weir_cc_library(name, pch = "protobuf", srcs = sources, hdrs = headers, copts = ["-w"], **kwargs)
