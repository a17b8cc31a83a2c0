// The headers that are precompiled for tests.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
