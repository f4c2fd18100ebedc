# libbedplate_rocksdb.so, a FileSystem and a MemoryAllocator. CMAKE_PREFIX_PATH chooses the RocksDB.

option(BEDPLATE_ROCKSDB "Build the RocksDB adapter, if RocksDB is found" ${PROJECT_IS_TOP_LEVEL})
if(NOT BEDPLATE_ROCKSDB)
    return()
endif()

include(CheckLanguage)
find_path(BEDPLATE_ROCKSDB_INCLUDE_DIR rocksdb/file_system.h)
find_library(BEDPLATE_ROCKSDB_LIBRARY librocksdb.so)
if(BEDPLATE_ROCKSDB_INCLUDE_DIR AND BEDPLATE_ROCKSDB_LIBRARY)
    file(STRINGS "${BEDPLATE_ROCKSDB_INCLUDE_DIR}/rocksdb/version.h" rocksdb_version REGEX "define ROCKSDB_M(AJ|IN)OR ")
    string(REGEX MATCHALL "[0-9]+" rocksdb_version "${rocksdb_version}")
    list(JOIN rocksdb_version . rocksdb_version)
    check_language(CXX)
endif()
if(NOT CMAKE_CXX_COMPILER OR NOT rocksdb_version VERSION_GREATER_EQUAL 7.8)
    message(STATUS "No shared RocksDB 7.8 or later, or no C++ compiler, was found, so libbedplate_rocksdb is not built")
    return()
endif()
enable_language(CXX)

# RocksDB's headers ask for C++20 from version 10 on.
set(CMAKE_CXX_STANDARD 17)
if(rocksdb_version VERSION_GREATER_EQUAL 10)
    set(CMAKE_CXX_STANDARD 20)
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.cc)
add_library(bedplate_rocksdb SHARED ${sources})
add_library(bedplate::rocksdb ALIAS bedplate_rocksdb)
set_target_properties(bedplate_rocksdb PROPERTIES
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON EXPORT_NAME rocksdb
    INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(bedplate_rocksdb PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_include_directories(bedplate_rocksdb SYSTEM PUBLIC "$<BUILD_INTERFACE:${BEDPLATE_ROCKSDB_INCLUDE_DIR}>")
target_link_libraries(bedplate_rocksdb PUBLIC bedplate "$<BUILD_INTERFACE:${BEDPLATE_ROCKSDB_LIBRARY}>" PRIVATE pthread)
# nodelete: RocksDB's registry keeps the factories for good.
target_link_options(bedplate_rocksdb PRIVATE "LINKER:-z,nodelete,-z,defs,-z,relro,-z,now")

file(STRINGS "${BEDPLATE_ROCKSDB_INCLUDE_DIR}/rocksdb/file_system.h" contracts REGEX "enum class FileOpenContract")
if(contracts)
    target_compile_definitions(bedplate_rocksdb PRIVATE BEDPLATE_ROCKSDB_HAS_CONTRACTS)
endif()

if(BEDPLATE_INSTALL)
    install_adapter(rocksdb)
endif()
if(BEDPLATE_TESTS)
    target_compile_options(bedplate_rocksdb PRIVATE -Wall -Wextra -Werror)
    add_subdirectory(tests)
endif()
