#include "runtime/kernels/state/table.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <mutex>
#include <shared_mutex>
#include <utility>
#include <vector>

#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/key_index.h"
#include "runtime/kernels/movement.h"

namespace weir::kernels {
namespace {

void Reserve(Tensor& rows, int64_t count) {
  if (count <= rows.dim(0)) return;
  Tensor larger(rows.dtype(), WithRows(rows, std::max(count, 2 * rows.dim(0))));
  larger.CopyElements(0, rows, 0, rows.size());
  rows = std::move(larger);
}

}  // namespace

Table::Table(TableSpec spec)
    : spec_(std::move(spec)), initialized_(spec_.is_mutable), contents_(NoContents()) {
  for (const Tensor& key : spec_.reserved_keys) reserved_.Insert(RowKeys(key, 0)[0]);
}

bool Table::initialized() const {
  const std::shared_lock lock(mutex_);
  return initialized_;
}

int64_t Table::size() const {
  const std::shared_lock lock(mutex_);
  return contents_.size;
}

Tensor Table::Find(const Tensor& keys, const Tensor& defaults) const {
  const RowKeys wanted(KeyRows(keys), 1);
  const Dims shape =
      Joined(Leading(keys.shape(), keys.rank() - spec_.key_shape.size()), spec_.value_shape);
  Require(defaults.dtype() == spec_.value_dtype &&
              (defaults.shape() == spec_.value_shape || defaults.shape() == shape),
          "the default value must be ", spec_.value_dtype, spec_.value_shape, ", but is ",
          defaults);
  Tensor found = Filled(defaults, shape);
  std::vector<int64_t> rows = Integers(wanted.size(), kNoRow);

  const std::shared_lock lock(mutex_);
  RequireUsable();
  for (int64_t i = 0; i < wanted.size(); ++i) {
    const int64_t row = contents_.index.Find(wanted[i]);
    if (row != KeyIndex::kAbsent && contents_.present[row]) rows[i] = row;
  }
  GatherRows(found, contents_.values, rows, RowSize(contents_.values));
  return found;
}

void Table::Import(const Tensor& keys, const Tensor& values) {
  const Tensor key_rows = KeyRows(keys);
  const Tensor value_rows = ValueRows(values, key_rows.dim(0));
  Contents contents = NoContents();
  const std::vector<int64_t> rows = Add(contents, key_rows, value_rows);
  const bool repeats = contents.size < key_rows.dim(0);
  Require(spec_.is_mutable || !repeats || TakeRows(contents.values, rows).IdenticalTo(value_rows),
          "the table is given different values for one key");

  const std::unique_lock lock(mutex_);
  if (spec_.is_mutable || !initialized_) {
    contents_ = std::move(contents);
    initialized_ = true;
  } else if (contents.size != contents_.size) {
    FailWith(StatusCode::kFailedPrecondition, "the table is already initialised with other data");
  }
}

std::pair<Tensor, Tensor> Table::Export() const {
  const std::shared_lock lock(mutex_);
  RequireUsable();
  const std::vector<int64_t> rows = PresentRows();
  return {TakeRows(contents_.keys, rows), TakeRows(contents_.values, rows)};
}

void Table::Insert(const Tensor& keys, const Tensor& values) {
  Require(spec_.is_mutable, "the table is immutable");
  const Tensor key_rows = KeyRows(keys);
  const Tensor value_rows = ValueRows(values, key_rows.dim(0));
  const RowKeys added(key_rows, 1);
  for (int64_t i = 0; reserved_.size() > 0 && i < added.size(); ++i) {
    Require(reserved_.Find(added[i]) == KeyIndex::kAbsent,
            "the table's empty and deleted keys cannot be inserted");
  }
  const std::unique_lock lock(mutex_);
  Add(contents_, key_rows, value_rows);
}

void Table::Remove(const Tensor& keys) {
  Require(spec_.is_mutable, "the table is immutable");
  const RowKeys removed(KeyRows(keys), 1);
  const std::unique_lock lock(mutex_);
  for (int64_t i = 0; i < removed.size(); ++i) {
    const int64_t row = contents_.index.Find(removed[i]);
    if (row == KeyIndex::kAbsent || !contents_.present[row]) continue;
    contents_.present[row] = false;
    --contents_.size;
  }

  // Removed keys keep their rows, until they are the majority.
  if (2 * contents_.size >= contents_.index.size()) return;
  const std::vector<int64_t> rows = PresentRows();
  Contents compact = NoContents();
  Add(compact, TakeRows(contents_.keys, rows), TakeRows(contents_.values, rows));
  contents_ = std::move(compact);
}

Tensor Table::KeyRows(const Tensor& keys) const {
  const int64_t leading = keys.rank() - std::ssize(spec_.key_shape);
  Require(keys.dtype() == spec_.key_dtype && leading >= 0 &&
              Trailing(keys.shape(), leading) == spec_.key_shape,
          "the table's keys are ", spec_.key_dtype, spec_.key_shape, ", which ", keys,
          " does not hold");
  return keys.Reshaped(Joined({ElementCount(Leading(keys.shape(), leading))}, spec_.key_shape));
}

Tensor Table::ValueRows(const Tensor& values, int64_t count) const {
  const Dims shape = Joined({count}, spec_.value_shape);
  Require(values.dtype() == spec_.value_dtype && values.size() == ElementCount(shape), "for ",
          count, " keys the values must be ", spec_.value_dtype, shape, ", but are ", values);
  return values.Reshaped(shape);
}

Table::Contents Table::NoContents() const {
  return {.keys = Tensor(spec_.key_dtype, Joined({0}, spec_.key_shape)),
          .values = Tensor(spec_.value_dtype, Joined({0}, spec_.value_shape))};
}

std::vector<int64_t> Table::PresentRows() const {
  std::vector<int64_t> rows = Iota(contents_.index.size());
  std::erase_if(rows, [&](int64_t row) { return !contents_.present[row]; });
  return rows;
}

void Table::RequireUsable() const {
  if (!initialized_) FailWith(StatusCode::kFailedPrecondition, "the table is not initialised");
}

std::vector<int64_t> Table::Add(Contents& contents, const Tensor& keys,
                                const Tensor& values) const {
  const RowKeys added(keys, 1);
  Reserve(contents.keys, contents.index.size() + added.size());
  Reserve(contents.values, contents.index.size() + added.size());
  contents.present.resize(contents.keys.dim(0));

  std::vector<int64_t> rows = Integers(added.size(), kNoRow);
  for (int64_t i = 0; i < added.size(); ++i) {
    if (reserved_.size() > 0 && reserved_.Find(added[i]) != KeyIndex::kAbsent) continue;
    rows[i] = contents.index.Insert(added[i]);
    if (!contents.present[rows[i]]) ++contents.size;
    contents.present[rows[i]] = true;
  }
  ScatterRows(contents.keys, rows, keys, RowSize(keys));
  ScatterRows(contents.values, rows, values, RowSize(values));
  return rows;
}

}  // namespace weir::kernels
