// Reads the tensors of a checkpoint.

#include <algorithm>
#include <string>
#include <vector>

#include "compiler/formats/checkpoint/checkpoint.h"
#include "runtime/api/c/border.h"
#include "runtime/api/c/tensors.h"
#include "tensorflow/c/c_api_experimental.h"

using namespace weir;     // NOLINT(google-build-using-namespace)
using namespace weir::c;  // NOLINT(google-build-using-namespace)

struct TF_CheckpointReader {
  formats::Checkpoint checkpoint;
  std::vector<std::string> names = checkpoint.Keys();
};

TF_CheckpointReader* TF_NewCheckpointReader(const char* prefix, TF_Status* status) {
  return Guard(status,
               [&] { return new TF_CheckpointReader{formats::Checkpoint(TextOf(prefix))}; });
}

void TF_DeleteCheckpointReader(TF_CheckpointReader* reader) { delete reader; }

int TF_CheckpointReaderSize(TF_CheckpointReader* reader) {
  return static_cast<int>(reader->names.size());
}

const char* TF_CheckpointReaderGetVariable(TF_CheckpointReader* reader, int index) {
  return index >= 0 && index < std::ssize(reader->names) ? reader->names[index].c_str() : nullptr;
}

int TF_CheckpointReaderHasTensor(TF_CheckpointReader* reader, const char* name) {
  return reader->checkpoint.Has(name);
}

TF_DataType TF_CheckpointReaderGetVariableDataType(TF_CheckpointReader* reader, const char* name) {
  return Guard(nullptr, [&] { return ToDataType(reader->checkpoint.Read(name).dtype()); });
}

int TF_CheckpointReaderGetVariableNumDims(TF_CheckpointReader* reader, const char* name) {
  return GuardOr(-1, nullptr, [&] { return reader->checkpoint.Read(name).rank(); });
}

void TF_CheckpointReaderGetVariableShape(TF_CheckpointReader* reader, const char* name,
                                         int64_t* dims, int num_dims, TF_Status* status) {
  Guard(status, [&] {
    const Tensor tensor = reader->checkpoint.Read(name);
    Require(tensor.rank() == num_dims, "Expected rank is ", num_dims, " but actual rank is ",
            tensor.rank());
    std::ranges::copy(tensor.shape(), dims);
  });
}

TF_Tensor* TF_CheckpointReaderGetTensor(TF_CheckpointReader* reader, const char* name,
                                        TF_Status* status) {
  return Guard(status, [&] { return NewUnsharedTensor(reader->checkpoint.Read(name)); });
}
