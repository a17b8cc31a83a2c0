"""Compiles a model, while Bazel builds, into a library for C and C++."""

load("//tools/build:sdk_transition.bzl", "sdk_transition")

# The file that `weir compile` opens is the first to end in one of these.
_MODEL_SUFFIXES = ["saved_model.pb", "saved_model.pbtxt", ".meta", ".tflite", ".mlir", ".pb", ".pbtxt"]

def _model_path(files):
    if len(files) == 1:
        return files[0].path
    for suffix in _MODEL_SUFFIXES:
        for file in files:
            if file.basename.endswith(suffix):
                return file.path
    fail("`model` has no file whose name ends in one of: " + ", ".join(_MODEL_SUFFIXES))

def _compile_impl(ctx):
    ctx.actions.run(
        executable = ctx.executable._weir,
        arguments = ["compile", _model_path(ctx.files.model), "-o", ctx.outputs.archive.path] + ctx.attr.flags,
        inputs = ctx.files.model,
        outputs = [ctx.outputs.archive, ctx.outputs.header],
        mnemonic = "WeirCompile",
        progress_message = "Compiling the model of %{label}",
    )

_compile = rule(
    _compile_impl,
    attrs = {
        "archive": attr.output(),
        "flags": attr.string_list(),
        "header": attr.output(),
        "model": attr.label_list(allow_files = True, allow_empty = False),
        # In the configuration for tools, all of Weir would be built a second time.
        "_weir": attr.label(default = "//tools:weir", executable = True, cfg = sdk_transition),
    },
)

def _flags(name, values):
    return [word for value in values if value for word in [name, value]]

def _shape_text(shape):
    if type(shape) == "string":
        return shape
    return "x".join(["?" if size in [None, -1] else str(size) for size in shape])

def _shape_flags(shapes):
    return _flags("--shape", [name + "=" + _shape_text(shape) for name, shape in shapes.items()])

def weir_variant(signature = None, shapes = {}, fetches = []):
    """Another signature or set of shapes, for the `variants` of a weir_library.

    Args:
      signature: as for weir_library; by default, that of the variant before.
      shapes: as for weir_library.
      fetches: as for weir_library.

    Returns:
      An entry for `variants`.
    """
    return _flags("--signature", [signature]) + _flags("--fetch", fetches) + _shape_flags(shapes)

def weir_library(
        name,
        model,
        signature = None,
        shapes = {},
        fetches = [],
        variants = [],
        cpu = None,
        target = None,
        flags = [],
        **kwargs):
    """A cc_library that runs a model. Its header is NAME.h, and its functions start with NAME_.

    Args:
      name: the library's name.
      model: a file, or all the files of a SavedModel or a checkpoint, as a list or a filegroup.
      signature: a SavedModel's signature; by default, serving_default.
      shapes: maps inputs to shapes, such as "1x224x224x3", "?x8" or [None, 8].
      fetches: the tensors to compute, in place of a signature.
      variants: more signatures or shapes, each made by weir_variant.
      cpu: the LLVM name of the only CPU to compile for.
      target: the triple of another architecture.
      flags: further flags for `weir compile`.
      **kwargs: as for cc_library.
    """
    words = weir_variant(signature, shapes, fetches)
    for variant in variants:
        words += ["--variant"] + variant
    _compile(
        name = name + "_compile",
        model = model if type(model) == "list" else [model],
        flags = words + _flags("--cpu", [cpu]) + _flags("--target", [target]) + flags,
        archive = name + ".a",
        header = name + ".h",
        tags = kwargs.get("tags"),
        testonly = kwargs.get("testonly"),
        visibility = ["//visibility:private"],
    )
    native.cc_library(
        name = name,
        srcs = [name + ".a"],
        hdrs = [name + ".h"],
        linkopts = ["-lm", "-pthread"] + kwargs.pop("linkopts", []),
        **kwargs
    )
