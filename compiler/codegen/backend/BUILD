load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

weir_cc_library(
    name = "llvm_dialect_lowering",
    pch = "emitter",
)

weir_cc_library(
    name = "machine_code_generator",
    pch = "mlir",
    visibility = ["//compiler/aot:__pkg__"],
    deps = [
        "//compiler/codegen/target",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "object_compiler",
    pch = "emitter",
    visibility = ["//compiler/codegen:__subpackages__"],
    deps = [
        ":llvm_dialect_lowering",
        ":machine_code_generator",
        "//compiler/codegen/target",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "jit",
    pch = "mlir",
    visibility = ["//third_party:compiler_side"],
    deps = ["//runtime/core:status"],
)

weir_cc_test(
    name = "backend_test",
    pch = "mlir",
    deps = [
        ":jit",
        ":object_compiler",
        "//compiler/codegen/target",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "code_pages",
    visibility = [
        "//compiler/codegen:__pkg__",
        "//runtime/api/devices:__pkg__",
    ],
)
