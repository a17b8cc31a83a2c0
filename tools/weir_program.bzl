"""Builds a program on Weir's libraries, in a repository that has a C++ toolchain of its own."""

load("//tools/build:defs.bzl", "weir_cc_binary")
load("//tools/build:sdk_transition.bzl", "sdk_transition")

def _with_sdk_impl(ctx):
    program = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = program, target_file = ctx.executable.program, is_executable = True)
    runfiles = ctx.runfiles(ctx.files.data).merge(ctx.attr.program[0][DefaultInfo].default_runfiles)
    return [DefaultInfo(executable = program, runfiles = runfiles)]

_with_sdk = rule(
    _with_sdk_impl,
    attrs = {
        "data": attr.label_list(allow_files = True),
        "program": attr.label(executable = True, cfg = sdk_transition),
    },
    executable = True,
)

def weir_program(name, srcs, deps, pch = "standard", copts = [], **kwargs):
    """A cc_binary that the SDK's compiler builds, with all of its dependencies.

    Args:
      name: the program's name.
      srcs: its sources and headers.
      deps: Weir's libraries, and others. Tag "manual" those that only the SDK can build.
      pch: the headers to precompile: "standard", or "mlir", which also links MLIR.
      copts: further flags for the compiler.
      **kwargs: `data`, `args`, `visibility` and the other attributes of every program.
    """
    weir_cc_binary(
        name = name + "_binary",
        srcs = srcs,
        deps = deps,
        pch = pch,
        copts = copts,
        tags = ["manual"],
        visibility = ["//visibility:private"],
    )
    _with_sdk(name = name, program = name + "_binary", **kwargs)
