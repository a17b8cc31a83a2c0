/* LLVM and MLIR stay hidden, so that a process may hold other copies of them. */
{
  global:
    TF_*;
    TFE_*;
    WeirPython*;
    extern "C++" {
      weir::*::Main*;
    };
  local: *;
};
