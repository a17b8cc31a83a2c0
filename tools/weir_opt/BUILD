load("//tools/build:defs.bzl", "weir_cc_library")

weir_cc_library(
    name = "main",
    pch = "emitter",
    visibility = ["//visibility:public"],
    deps = [
        "//compiler/bridge:legalize_tf",
        "//compiler/bridge:quantized_types",
        "//compiler/bridge/spmd:pipeline",
        "//compiler/bridge/tpu:pipeline",
        "//compiler/driver:context",
        "//compiler/driver:pipelines",
        "//compiler/driver:tflite_pipeline",
        "//compiler/expand:passes",
        "//compiler/lite/quantize:passes",
        "//compiler/lite/raise",
        "//compiler/ops:builtin_ops",
        "//compiler/transforms:fold_hook",
        "//compiler/transforms:registration",
        "//compiler/transforms/variables:registration",
    ],
    alwayslink = True,
)
