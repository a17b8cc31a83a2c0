"""Precompiles SDK headers with the flags of the current configuration."""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "CPP_COMPILE_ACTION_NAME")
load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@weir_sdk//:sdk.bzl", "PREFIX")

def _precompiled_header_impl(ctx):
    toolchain = find_cpp_toolchain(ctx)
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
    compiler = cc_common.get_tool_for_action(
        feature_configuration = features,
        action_name = CPP_COMPILE_ACTION_NAME,
    )
    if not compiler.startswith(PREFIX):
        fail("Weir's libraries need the SDK's compiler, not {}. Use weir_program, or ".format(compiler) +
             "--extra_toolchains=@weir//third_party/sdk:toolchain -c opt --force_pic")
    flags = cc_common.get_memory_inefficient_command_line(
        feature_configuration = features,
        action_name = CPP_COMPILE_ACTION_NAME,
        variables = cc_common.create_compile_variables(
            feature_configuration = features,
            cc_toolchain = toolchain,
            user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + ctx.attr.copts,
            use_pic = True,
        ),
    )
    output = ctx.actions.declare_file(ctx.label.name + ".pch")

    # Read from a pipe, the source leaves no sandbox path in the result.
    ctx.actions.run_shell(
        command = 'cat {} | "$@"'.format(" ".join([source.path for source in ctx.files.srcs])),
        arguments = [compiler] + flags + [
            "-fpch-instantiate-templates",
            "-Xclang",
            "-fno-pch-timestamp",
            "-xc++-header",
            "-",
            "-o",
            output.path,
        ],
        inputs = ctx.files.srcs,
        outputs = [output],
        mnemonic = "PrecompileHeader",
        progress_message = "Precompiling the %{label} headers",
    )
    return [DefaultInfo(files = depset([output]))]

precompiled_header = rule(
    _precompiled_header_impl,
    attrs = {
        "copts": attr.string_list(),
        "srcs": attr.label_list(allow_files = [".inc"]),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
