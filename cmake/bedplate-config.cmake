# Defines bedplate::bedplate and bedplate::static, and bedplate::sqlite and bedplate::rocksdb where
# they are installed. To insist on one: find_package(bedplate REQUIRED COMPONENTS sqlite).

include("${CMAKE_CURRENT_LIST_DIR}/library-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/sqlite-targets.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/rocksdb-targets.cmake" OPTIONAL)

foreach(bedplate_component IN LISTS bedplate_FIND_COMPONENTS)
    if(TARGET bedplate::${bedplate_component})
        set(bedplate_${bedplate_component}_FOUND TRUE)
    elseif(bedplate_FIND_REQUIRED_${bedplate_component})
        set(bedplate_FOUND FALSE)
        set(bedplate_NOT_FOUND_MESSAGE "Bedplate is installed without the component ${bedplate_component}")
    endif()
endforeach()
