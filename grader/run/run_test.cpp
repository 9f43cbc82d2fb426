#include <cltutor/catch.hpp>

#include "run/devices.hpp"
#include "run/locator.hpp"

using namespace cltutor;

TEST_CASE("the default device is a GPU, wherever it is in the list") {
  const std::vector<Device> devices{
      {.index = 0, .name = "cpu-skylake", .device_class = DeviceClass::cpu},
      {.index = 1, .name = "Iris Xe", .device_class = DeviceClass::integrated},
      {.index = 2, .name = "NVIDIA H100", .device_class = DeviceClass::discrete}};
  for (const auto& [selector, index] :
       {std::pair("", 2U), {"GPU", 2U}, {"cpu", 0U}, {"1", 1U}, {"iris", 1U}, {"100", 2U}}) {
    CHECK(choose_device(devices, selector).index == index);
  }
  CHECK_THROWS_WITH(choose_device(devices, "3"), ContainsSubstring("2 (NVIDIA H100)"));
  CHECK_THROWS_WITH(choose_device({}, ""), ContainsSubstring("pocl-opencl-icd"));
}

TEST_CASE("a stack is located at its first line outside the libraries") {
  CHECK(first_own_line("??:0\n/usr/include/CL/opencl.hpp:7012\n./host.cpp:14 (discriminator 2)\n"
                       "./host.cpp:30\n") == Location{"host.cpp", 14});
  CHECK(first_own_line("    #0 0x7f in memcpy ../../src/libsanitizer/asan.inc:827\n"
                       "    #1 0x55 in f(std::span<float, 8ul>) host.cpp:9\n") ==
        Location{"host.cpp", 9});
  CHECK(first_own_line("??:?\n").line == 0);
}
