cmake_minimum_required(VERSION 3.16)
project(porter CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

# Debian has no CMake package for protobuf, but the module of CMake itself finds it.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf REQUIRED)
endif()
find_package(gRPC CONFIG REQUIRED)
find_package(Threads REQUIRED)

# The protocol: all that a body needs of Mindwire.
set(MINDWIRE_PROTO "${CMAKE_CURRENT_SOURCE_DIR}/../../proto" CACHE PATH "The folder that holds mindwire/v1/*.proto")
set(protos "${MINDWIRE_PROTO}/mindwire/v1/messages.proto" "${MINDWIRE_PROTO}/mindwire/v1/service.proto")
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
set(sources messages.pb.cc service.pb.cc service.grpc.pb.cc)
list(TRANSFORM sources PREPEND "${generated}/mindwire/v1/")
file(MAKE_DIRECTORY "${generated}")
add_custom_command(
  OUTPUT ${sources}
  COMMAND protobuf::protoc -I "${MINDWIRE_PROTO}" --cpp_out "${generated}" --grpc_out "${generated}"
          "--plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>" ${protos}
  DEPENDS ${protos}
  VERBATIM)
add_library(mindwire_proto STATIC ${sources})
target_include_directories(mindwire_proto SYSTEM PUBLIC "${generated}")
target_link_libraries(mindwire_proto PUBLIC gRPC::grpc++ protobuf::libprotobuf)

add_executable(porter main.cc mind_link.cc porter.cc)
target_link_libraries(porter PRIVATE mindwire_proto Threads::Threads)
if(NOT MSVC)
  target_compile_options(porter PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow)
endif()
