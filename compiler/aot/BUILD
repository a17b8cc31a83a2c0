load("//tools:weir_library.bzl", "weir_library", "weir_variant")
load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test", "weir_filecheck_test")
load(":embedded_runtime.bzl", "embedded_runtime")

embedded_runtime(
    name = "runtime_files",
    header_template = "header_template.h.in",
    replaced = [
        "//runtime/kernels:assets",
        "//runtime/kernels:file_access",
    ],
    types = "//runtime/aot:library_types.h",
    deps = [
        "//compiler/ops:builtin_ops",
        "//runtime/aot:library_api",
        "//runtime/aot/portable",
    ],
)

cc_library(
    name = "embedded_runtime",
    srcs = [":runtime_files"],
    hdrs = ["embedded_runtime.h"],
)

weir_cc_library(
    name = "library_parts",
    deps = [
        "//compiler/driver:description",
        "//runtime/core:text",
    ],
)

weir_cc_library(
    name = "llvm_errors",
    deps = [
        "//runtime/core:status",
        "//third_party/llvm",
    ],
)

weir_cc_library(
    name = "size_solver",
    hot = True,
    deps = ["//runtime/aot:call_domain"],
)

weir_cc_library(
    name = "example_call",
    deps = [
        "//compiler/builder:shape",
        "//compiler/driver:call_pattern",
        "//compiler/driver:description",
        "//runtime/aot:call_domain",
    ],
)

weir_cc_library(
    name = "call_search",
    pch = "mlir",
    deps = [
        ":example_call",
        ":size_solver",
        "//compiler/driver:front_end",
    ],
)

weir_cc_library(
    name = "image_builder",
    pch = "mlir",
    deps = [
        ":library_parts",
        "//compiler/codegen:compile",
        "//compiler/codegen/target:arithmetic_features",
        "//compiler/driver:ir_dump",
        "//compiler/driver:lowered_cluster",
        "//runtime/aot:image",
    ],
)

weir_cc_library(
    name = "entry_compiler",
    pch = "mlir",
    deps = [
        ":call_search",
        ":image_builder",
        "//compiler/ops:builtin_ops",
        "//runtime/collectives:replicated_call",
    ],
)

weir_cc_library(
    name = "model_assets",
    deps = [
        "//compiler/formats:model_files",
        "//runtime/executor:program",
        "//runtime/kernels:file_access",
    ],
)

weir_cc_library(
    name = "header_text",
    pch = "mlir",
    deps = [
        ":embedded_runtime",
        ":library_parts",
        "//runtime/core:text",
    ],
)

weir_cc_library(
    name = "contents_object",
    pch = "mlir",
    deps = [
        ":library_parts",
        "//compiler/codegen/backend:machine_code_generator",
        "//runtime/core:memory",
    ],
)

weir_cc_library(
    name = "system_libraries",
    pch = "mlir",
    deps = [
        ":embedded_runtime",
        ":llvm_errors",
    ],
)

weir_cc_library(
    name = "retarget",
    pch = "mlir",
    deps = [
        ":embedded_runtime",
        ":llvm_errors",
        ":system_libraries",
        "//compiler/codegen/backend:machine_code_generator",
    ],
)

weir_cc_library(
    name = "linker",
    pch = "mlir",
    deps = [
        ":contents_object",
        ":retarget",
        "//compiler/formats/files:mapped_file",
        "//compiler/formats/files:output_file",
        "//compiler/formats/files:temporary_folder",
        "//runtime/aot:image",
        "//runtime/aot:library_types",
        "//third_party/llvm:lld",
    ],
)

weir_cc_library(
    name = "library_cpus",
    pch = "mlir",
    deps = ["//compiler/codegen/target"],
)

weir_cc_library(
    name = "compile_library",
    pch = "mlir",
    visibility = ["//visibility:public"],
    deps = [
        ":entry_compiler",
        ":header_text",
        ":library_cpus",
        ":linker",
        ":model_assets",
        "//compiler/driver:describe",
        "//compiler/driver:input_shapes",
        "//compiler/driver:model_source",
        "//compiler/formats:model",
        "//compiler/formats:unpacked_model",
        "//runtime/core:float_mode",
    ],
)

# A sanitizer's code cannot be linked into a library.
LINKS_LIBRARIES = ["links_libraries"]

weir_cc_test(
    name = "library_test",
    data = ["//testdata"],
    tags = LINKS_LIBRARIES,
    deps = [
        ":compile_library",
        ":size_solver",
        "//runtime/aot:cpu_features",
        "//runtime/aot:signature_choice",
        "//runtime/api:session_testing",
    ],
)

weir_library(
    name = "counter",
    testonly = True,
    model = "//testdata:counter_model",
    signature = "add",
    tags = LINKS_LIBRARIES,
    variants = [weir_variant(signature = "power")],
)

weir_library(
    name = "vocabulary",
    testonly = True,
    model = "//testdata:vocabulary_model",
    shapes = {"words": [None]},
    tags = LINKS_LIBRARIES,
)

weir_cc_test(
    name = "weir_library_test",
    tags = LINKS_LIBRARIES,
    deps = [
        ":counter",
        ":vocabulary",
    ],
)

weir_filecheck_test(
    name = "compile_test",
    src = "tests/compile.test",
    data = ["//testdata"],
    tags = LINKS_LIBRARIES,
    tools = ["//tools:weir"],
)

weir_library(
    name = "model",
    testonly = True,
    includes = ["."],
    model = "//testdata:vocabulary_model",
    shapes = {"words": "3"},
    tags = LINKS_LIBRARIES,
)

# tools/dev/emulated_weir.py builds this for other machines and models.
cc_binary(
    name = "emulated_run",
    testonly = True,
    srcs = ["emulated_run.c"],
    tags = LINKS_LIBRARIES,
    deps = [":model"],
)
