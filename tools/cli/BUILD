load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test", "weir_filecheck_test")

weir_cc_library(
    name = "arguments",
    deps = [
        "//compiler/formats:suggestion",
        "//runtime/core:text",
    ],
)

weir_cc_library(
    name = "command",
    deps = [":arguments"],
)

weir_cc_library(
    name = "terminal",
    deps = [
        "//runtime/core:tensor",
        "//third_party/llvm",
    ],
)

weir_cc_library(
    name = "progress_bar",
    deps = ["//runtime/core:text"],
)

weir_cc_library(
    name = "json",
    deps = [
        ":arguments",
        "//third_party/llvm",
    ],
)

weir_cc_library(
    name = "model_flags",
    deps = [
        ":arguments",
        "//runtime/api:session",
    ],
)

weir_cc_library(
    name = "shapes",
    deps = [
        ":arguments",
        "//compiler/formats/numpy:array_files",
        "//runtime/core:attributes",
        "//third_party/llvm",
    ],
)

weir_cc_library(
    name = "input_values",
    deps = [
        "//runtime/api:array_conversion",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "job",
    deps = [
        ":arguments",
        ":terminal",
        "//runtime/api:session_options",
        "//runtime/collectives:grid",
        "//runtime/collectives:job",
        "//runtime/collectives:open_mpi",
    ],
)

weir_cc_library(
    name = "json_input",
    deps = [
        "//compiler/formats/files:text_file",
        "//runtime/api:array_conversion",
        "//third_party/llvm",
    ],
)

weir_cc_library(
    name = "image_input",
    hot = True,
    deps = [
        "//compiler/driver:description",
        "//runtime/kernels/image:jpeg",
        "//runtime/kernels/image:png",
    ],
)

weir_cc_library(
    name = "sound_input",
    deps = [
        "//compiler/driver:description",
        "//runtime/kernels/audio:wav",
    ],
)

weir_cc_library(
    name = "given_inputs",
    deps = [
        ":image_input",
        ":json_input",
        ":shapes",
        ":sound_input",
        "//compiler/formats/files:error_context",
        "//compiler/formats/files:mapped_file",
        "//compiler/formats/numpy:array_files",
    ],
)

weir_cc_library(
    name = "top_classes",
    deps = [
        ":terminal",
        "//compiler/formats/files:mapped_file",
        "//compiler/formats/files:text_file",
        "//runtime/api:session",
    ],
)

weir_cc_library(
    name = "completion",
    deps = [
        ":command",
    ],
)

weir_cc_library(
    name = "call",
    deps = [
        ":given_inputs",
        ":input_values",
        ":job",
        ":limits",
        ":model_flags",
        ":progress_bar",
        ":shapes",
        ":terminal",
        "//compiler/formats/files:error_context",
        "//compiler/formats/numpy:array_files",
        "//runtime/api:session",
    ],
)

weir_cc_library(
    name = "run",
    deps = [
        ":call",
        ":command",
        ":top_classes",
    ],
)

weir_cc_library(
    name = "profile",
    deps = [
        ":json",
        "//runtime/core:run_context",
    ],
)

weir_cc_library(
    name = "machine_peak",
    hot = True,
    visibility = ["//tools:__subpackages__"],
    deps = [
        "//runtime/core:run_context",
        "//runtime/core:thread_pool",
    ],
)

weir_cc_library(
    name = "bench",
    deps = [
        ":call",
        ":command",
        ":machine_peak",
        ":profile",
        "//compiler/formats/files:output_file",
        "//runtime/core:peak_memory",
    ],
)

weir_cc_library(
    name = "inspection",
    pch = "mlir",
    deps = [
        "//compiler/driver:context",
        "//compiler/formats:model",
        "//compiler/ops:builtin_ops",
        "//runtime/api:session",
    ],
)

# The whole page as one string literal.
genrule(
    name = "graph_page_literal",
    srcs = [
        "graph_page/head.html",
        "graph_page/layout.js",
        "graph_page/panel.js",
        "graph_page/picture.js",
    ],
    outs = ["graph_page.inc"],
    cmd = """{
        printf 'R"page('
        cat $(location graph_page/head.html)
        echo '<script>'
        cat $(location graph_page/layout.js) $(location graph_page/picture.js) $(location graph_page/panel.js)
        printf '</script>\n</html>\n)page"\n'
    } >$@""",
)

weir_cc_library(
    name = "graph_page",
    srcs = [
        "graph_page.cc",
        "graph_page.inc",
    ],
    deps = [
        ":call",
        ":json",
        ":profile",
        "//compiler/driver:front_end",
    ],
)

weir_cc_library(
    name = "inspect",
    pch = "mlir",
    deps = [
        ":command",
        ":graph_page",
        ":inspection",
        ":json",
        ":model_flags",
        ":terminal",
        "//compiler/formats/files:output_file",
    ],
)

weir_cc_library(
    name = "verification",
    pch = "mlir",
    deps = [
        ":input_values",
        ":shapes",
        ":terminal",
        "//compiler/driver:convert",
        "//compiler/lite/quantize:levels",
        "//compiler/lite/quantize:options",
        "//runtime/api:array_conversion",
        "//runtime/api:session",
    ],
)

weir_cc_library(
    name = "compile",
    deps = [
        ":command",
        ":model_flags",
        ":progress_bar",
        ":shapes",
        ":terminal",
        "//compiler/aot:compile_library",
    ],
)

weir_cc_library(
    name = "quantization",
    pch = "mlir",
    deps = [
        ":arguments",
        ":progress_bar",
        ":terminal",
        "//compiler/driver:convert_tflite",
        "//compiler/formats/files:memory_file",
        "//compiler/formats/numpy:array_files",
        "//compiler/lite/quantize",
        "//runtime/api:session",
    ],
)

weir_cc_library(
    name = "convert",
    pch = "mlir",
    deps = [
        ":command",
        ":model_flags",
        ":quantization",
        ":shapes",
        ":terminal",
        ":verification",
        "//compiler/driver:convert",
        "//compiler/driver:convert_tflite",
        "//compiler/formats/files:error_context",
        "//compiler/formats/files:output_file",
        "//compiler/formats/numpy:array_files",
    ],
)

weir_cc_library(
    name = "main",
    visibility = ["//tools:__subpackages__"],
    deps = [
        ":bench",
        ":command",
        ":compile",
        ":completion",
        ":convert",
        ":inspect",
        ":limits",
        ":run",
        ":terminal",
    ],
    alwayslink = True,
)

weir_cc_library(
    name = "limits",
    deps = [
        ":arguments",
        ":model_flags",
        "//runtime/core:thread_pool",
        "//third_party/llvm",
    ],
)

weir_cc_test(
    name = "cli_test",
    srcs = glob(["*_test.cc"]),
    data = [
        "//testdata",
        "//tools:weir",
    ],
    deps = [
        ":image_input",
        ":input_values",
        ":json_input",
        ":progress_bar",
        ":sound_input",
        ":top_classes",
        ":verification",
        "//compiler/formats/numpy:array_files",
    ],
)

[
    weir_filecheck_test(
        name = src.removeprefix("tests/").split(".")[0] + "_test",
        src = src,
        data = ["//testdata"],
        tools = ["//tools:weir"],
    )
    for src in glob(["tests/*"])
]
