load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//compiler/codegen:__subpackages__"])

weir_cc_library(
    name = "lanes",
    pch = "emitter",
    deps = ["//compiler/codegen/target"],
)

weir_cc_library(
    name = "float32_functions",
    pch = "emitter",
    deps = [":lanes"],
)

weir_cc_library(
    name = "narrow_floats",
    pch = "emitter",
    deps = [":lanes"],
)

weir_cc_library(
    name = "scalar_emitter",
    pch = "emitter",
    deps = [
        ":float32_functions",
        ":lanes",
        ":narrow_floats",
        "//compiler/codegen/graph:scalar_op",
        "//compiler/codegen/target",
        "//runtime/core:dtype",
        "//runtime/core:status",
    ],
)

weir_cc_test(
    name = "scalar_emitter_test",
    pch = "emitter",
    deps = [
        ":scalar_emitter",
        "//compiler/codegen/backend:jit",
        "//compiler/codegen/backend:object_compiler",
        "//runtime/core:float16",
    ],
)
