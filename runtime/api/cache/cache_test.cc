#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <utime.h>

#include <atomic>
#include <csignal>
#include <fstream>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "runtime/api/cache/call_table.h"
#include "runtime/api/cache/digest.h"
#include "runtime/api/cache/disk_cache.h"
#include "runtime/api/cache/shape_history.h"
#include "runtime/api/cache/stop_flag.h"

namespace weir::cache {
namespace {

using ::testing::ElementsAre;

bool Any(int /*entry*/) { return true; }

TEST(CallTableTest, FullTableEvictsButNeverWhatIsPinned) {
  CallTable<int, 2> table;
  table.Insert(1, std::make_shared<int>(10));
  const auto pin = table.Find(1, Any);
  for (int hash = 2; hash < 6; ++hash) table.Insert(hash, std::make_shared<int>(10 * hash));
  EXPECT_EQ(*pin, 10);
  EXPECT_FALSE(table.Find(4, Any));
  EXPECT_EQ(*table.Find(5, Any), 50);
}

TEST(CallTableTest, RemovedEntryLivesOnlyWhileItIsPinned) {
  CallTable<int, 2> table;
  const auto entry = std::make_shared<int>(7);
  table.Insert(0, entry);
  {
    const auto pin = table.Find(0, Any);
    table.RemoveIf(Any);
    EXPECT_FALSE(table.Find(0, Any));
    EXPECT_EQ(*pin, 7);
  }
  table.RemoveIf([](int) { return false; });
  EXPECT_EQ(entry.use_count(), 1);
}

TEST(CallTableTest, ReadersSeeOnlyWholeEntriesWhileAWriterReplacesThem) {
  constexpr int kHashes = 5;
  CallTable<int, 3> table;
  std::atomic<int> wrong = 0;
  const auto read = [&](const std::stop_token& stop) {
    for (int hash = 0; !stop.stop_requested(); hash = (hash + 1) % kHashes) {
      const auto pin = table.Find(hash, Any);
      if (pin && *pin != hash) ++wrong;
    }
  };
  {
    const std::jthread first(read);
    const std::jthread second(read);
    for (int step = 0; step < 100000; ++step) {
      table.Insert(step % kHashes, std::make_shared<int>(step % kHashes));
    }
  }
  EXPECT_EQ(wrong, 0);
}

TEST(StopFlagTest, IsSetAtTheDeadline) {
  const RunContext context = {.deadline = Clock::now() + std::chrono::milliseconds(5)};
  const StopFlag stop(context);
  while (!*stop.get()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EXPECT_GT(Clock::now(), *context.deadline);
}

TEST(StopFlagTest, RunDoesNotWaitForALockPastItsDeadline) {
  std::timed_mutex mutex;
  const std::lock_guard held(mutex);
  Status status;
  std::jthread([&] {
    status = Capture([&] { std::ignore = LockUnlessStopped(mutex, {.deadline = Clock::now()}); });
  }).join();
  EXPECT_EQ(status.code(), StatusCode::kDeadlineExceeded);
}

TEST(ShapeHistoryTest, DimensionStaysVariedUntilTheRankChanges) {
  ShapeHistory history;
  const auto note = [&](Dims shape) {
    history.Note(std::vector{Tensor(DType::kBool, std::move(shape))});
    return history.varied()[0];
  };
  EXPECT_THAT(note({1, 3}), ElementsAre(false, false));
  EXPECT_THAT(note({2, 3}), ElementsAre(true, false));
  EXPECT_THAT(note({1, 3}), ElementsAre(true, false));
  EXPECT_THAT(note({5}), ElementsAre(false));
}

TEST(DigestTest, DependsOnEveryByteButNotOnTheCuts) {
  std::string bytes(700000, 'a');
  const auto digest = [&](size_t cut) {
    Digest digest;
    digest.AddBytes(std::string_view(bytes).substr(0, cut));
    digest.AddBytes(std::string_view(bytes).substr(cut));
    return digest.Finish();
  };
  const std::string whole = digest(0);
  EXPECT_EQ(digest(1), whole);
  EXPECT_EQ(digest(300000), whole);
  bytes[5] = 'b';
  EXPECT_NE(digest(0), whole);
}

class DiskCacheTest : public ::testing::Test {
 protected:
  Status Put(const std::string& key, const std::string& text) const {
    return cache_.Write(key, [&](ByteWriter& writer) { writer.WriteString(text); });
  }

  std::string Get(const std::string& key) const {
    std::optional<ByteReader> entry = cache_.Read(key);
    return entry ? std::string(entry->ReadString()) : "miss";
  }

  std::string PathOf(const std::string& key) const { return folder_ + "/" + key + ".weir-cache"; }

  void Age(const std::string& key, time_t time) const {
    const utimbuf times = {time, time};
    ASSERT_EQ(utime(PathOf(key).c_str(), &times), 0);
  }

  const std::string folder_ = ::testing::TempDir() + "/made/on/demand/" +
                              ::testing::UnitTest::GetInstance()->current_test_info()->name();
  const DiskCache cache_{folder_, {.bytes = 1000, .entries = 2}};
};

TEST_F(DiskCacheTest, DamagedOrMisnamedEntryIsAMiss) {
  ASSERT_TRUE(Put("a", "contents").ok());
  EXPECT_EQ(Get("a"), "contents");
  ASSERT_EQ(link(PathOf("a").c_str(), PathOf("b").c_str()), 0);
  EXPECT_EQ(Get("b"), "miss");

  std::fstream(PathOf("a"), std::ios::in | std::ios::out).seekp(9).put('#');
  EXPECT_EQ(Get("a"), "miss");
  ASSERT_EQ(truncate(PathOf("a").c_str(), 3), 0);
  EXPECT_EQ(Get("a"), "miss");
}

TEST_F(DiskCacheTest, EntryThatOthersMayWriteIsAMiss) {
  ASSERT_TRUE(Put("a", "contents").ok());
  ASSERT_EQ(chmod(PathOf("a").c_str(), 0666), 0);
  EXPECT_EQ(Get("a"), "miss");
}

TEST_F(DiskCacheTest, LeastRecentlyUsedEntryGoesAndOtherFilesStay) {
  ASSERT_TRUE(Put("a", "first").ok());
  ASSERT_TRUE(Put("b", "second").ok());
  std::ofstream(folder_ + "/notes.txt") << "mine";
  Age("a", 100);
  Age("b", 200);
  EXPECT_EQ(Get("a"), "first");
  ASSERT_TRUE(Put("c", "third").ok());
  EXPECT_EQ(Get("a"), "first");
  EXPECT_EQ(Get("b"), "miss");
  EXPECT_TRUE(std::ifstream(folder_ + "/notes.txt").good());
}

TEST_F(DiskCacheTest, FailedWriteLeavesTheOldEntry) {
  ASSERT_TRUE(Put("a", "old").ok());
  EXPECT_FALSE(Put("a", std::string(2000, 'x')).ok());
  EXPECT_EQ(Get("a"), "old");
}

TEST_F(DiskCacheTest, KillInMidWriteLeavesTheOldEntry) {
  ASSERT_TRUE(Put("a", "old").ok());
  const auto die = [](ByteWriter& writer) {
    writer.WriteString("new");
    raise(SIGKILL);
  };
  EXPECT_EXIT(std::ignore = cache_.Write("a", die), ::testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(Get("a"), "old");
}

TEST_F(DiskCacheTest, MappedEntryOutlivesItsReplacement) {
  ASSERT_TRUE(Put("a", "old").ok());
  std::optional<ByteReader> mapped = cache_.Read("a");
  ASSERT_TRUE(Put("a", "new").ok());
  EXPECT_EQ(mapped->ReadString(), "old");
  EXPECT_EQ(Get("a"), "new");
}

}  // namespace
}  // namespace weir::cache
