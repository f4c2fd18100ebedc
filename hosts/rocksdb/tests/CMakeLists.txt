# One program holds every TEST, and each runs on both back ends: rocksdb.NAME.BACKEND.

file(GLOB tests CONFIGURE_DEPENDS *.cc)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tests})
add_executable(rocksdb_tests ${tests})
# RocksDB's headers are slow to compile, so that is done once.
set_target_properties(rocksdb_tests PROPERTIES UNITY_BUILD ON)
target_compile_options(rocksdb_tests PRIVATE -O0 -Wall -Wextra -Werror)
target_link_libraries(rocksdb_tests PRIVATE bedplate_rocksdb pthread)

foreach(source ${tests})
    file(STRINGS "${source}" names REGEX "^TEST\\(")
    list(TRANSFORM names REPLACE "^TEST\\((.*)\\).*" "\\1")
    foreach(name ${names})
        add_runs(rocksdb ${name} "$<TARGET_FILE:rocksdb_tests>" ${name})
    endforeach()
endforeach()
add_runs(rocksdb stock_tools "${CMAKE_CURRENT_SOURCE_DIR}/stock_tools.sh" "$<TARGET_FILE:bedplate_rocksdb>")
