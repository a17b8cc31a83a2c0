/* LLVM and MLIR stay hidden, so that a process may hold other copies of them. */
/* The version has the name that a program linked against libtensorflow asks for. */
VERS_1.0 {
  global:
    TF_*;
    TFE_*;
    WeirPython*;
    extern "C++" {
      weir::*::Main*;
    };
  local: *;
};
