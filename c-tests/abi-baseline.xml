<abi-corpus version='2.1'>
  <elf-variable-symbols>
    <elf-symbol name='call_bpl_alloc' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_alloc_batch' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_buffer_capacity' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_buffer_data' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_buffer_get' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_buffer_return' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_cache_alloc' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_cache_close' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_cache_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_cache_open' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_file_append' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_file_close' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_file_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_file_discard' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_file_finish' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_file_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_file_open' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_file_plan' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_file_publish' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_file_read' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_file_read_many' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_file_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_free_batch' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_last_error' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_oid_translate' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_partition_close' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_partition_drop_pspace' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_partition_list_pspaces' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_partition_open' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_partition_place' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_pool_close' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_pool_get_stats' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_pool_open' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_pool_trim' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_pspace_close' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_pspace_export' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_pspace_flush' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_pspace_open' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_pspace_sync' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_ptxn_abort' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_ptxn_allocate' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_ptxn_allocate_in' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_ptxn_apply_creation' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_ptxn_begin' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_ptxn_commit' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_ptxn_delete' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_ptxn_get' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_ptxn_map_spaces' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_ptxn_put' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_ptxn_read' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_ptxn_space' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_ptxn_space_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_ptxn_update' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_queue_cancel' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_queue_close' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_queue_collect' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_queue_eventfd' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_queue_flush' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_queue_open' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_queue_open_file' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_queue_pending' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_queue_prefetch' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_queue_read_file' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_queue_read_object' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_queue_wait_durable' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_realloc' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_status_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_backup' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_check' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_checkpoint' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_close' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_compact' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_drop_partition' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_durable_sequence' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_export' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_import' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_list_partitions' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_maintain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_open' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_salvage' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_site' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_stats' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_sut' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_sync' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_take_new_site' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_tier_stats' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_store_wait_durable' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_adjust' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_adopt' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_allocate' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_checkpoint' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_checksum' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_close' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_get_stats' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_list' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_open' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_read' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_reserve' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_root_record' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_sync' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_trim' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_victims' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_write' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_sut_zero_ahead' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_txn_abort' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_txn_allocate' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_txn_begin' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_txn_commit' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_txn_commit_many' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_txn_delete' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_txn_delete_file' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_txn_delete_range' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_txn_drop_space' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_txn_link_file' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_txn_open_space' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_txn_publish_file' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_txn_put' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_txn_put_in_place' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_txn_rename_file' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_txn_reserve_before' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_txn_view' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_usable_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_version' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_version_number' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_close' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_find_pspace' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_find_space' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_get' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_get_many' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_list' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_list_files' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_list_spaces' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_next_seid' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_open' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_pin' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_prefetch' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_read' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_sequence' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_set_scanning' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_stat_file' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='call_bpl_view_unpin_all' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_ADD_COLD_TIER' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_BUFFER_UNINIT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_BUSY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_CANCELLED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_CORRUPT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_CREATE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_DURABLE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_EXISTS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_FAILED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_FILE_NAME_BYTES' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_INVALID' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_IN_DOUBT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_IO' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_LAZY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_LIMIT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_LOG_INFO' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_LOG_WARNING' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_NOT_FOUND' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_NO_MEMORY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_NO_SPACE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_OK' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_PLACE_BY_HEAT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_PLACE_COLD' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_PLACE_HOT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_PLACE_PINNED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_PLACE_SPLIT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_QUEUE_MAX_DEPTH' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_READ_ONLY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_ROOT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_SUT_BLOCK_BYTES' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_SUT_COLD' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_SUT_COST_BENEFIT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_SUT_EMPTIEST' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_SUT_HOT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_SUT_MAX_ROOT_RECORD_BYTES' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_WAIT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_BPL_WRONG_DRIVE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_buffer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_cache' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_completion' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_damage' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_file' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_file_extent' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_file_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_file_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_file_range' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_file_writer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_observer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_oid' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_partition' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_pool' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_pool_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_pool_stats' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_pspace' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_pspace_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_ptxn' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_queue' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_segment' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_segment_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_seid' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_slice' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_space' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_space_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_stats' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_status' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_store' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_store_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_sut' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_sut_change' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_sut_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_sut_request' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_sut_stats' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_tier_stats' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_totals' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_txn' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_uuid' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='type_bpl_view' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='&lt;stdin&gt;' language='LANG_C99'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='2048' id='d1617432'>
      <subrange length='256' type-id='f0981eeb' id='36e5b9fa'/>
    </array-type-def>
    <enum-decl name='of_BPL_ADD_COLD_TIER' id='f287b65c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_ADD_COLD_TIER' value='16'/>
    </enum-decl>
    <enum-decl name='of_BPL_BUFFER_UNINIT' id='03ebf32d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_BUFFER_UNINIT' value='8'/>
    </enum-decl>
    <enum-decl name='of_BPL_BUSY' id='b043dc9c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_BUSY' value='4'/>
    </enum-decl>
    <enum-decl name='of_BPL_CANCELLED' id='659d5cc8'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_CANCELLED' value='13'/>
    </enum-decl>
    <enum-decl name='of_BPL_CORRUPT' id='72dfffc6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_CORRUPT' value='9'/>
    </enum-decl>
    <enum-decl name='of_BPL_CREATE' id='25e22d79'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_CREATE' value='1'/>
    </enum-decl>
    <enum-decl name='of_BPL_DURABLE' id='43a6c124'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_DURABLE' value='0'/>
    </enum-decl>
    <enum-decl name='of_BPL_EXISTS' id='17b30f91'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_EXISTS' value='2'/>
    </enum-decl>
    <enum-decl name='of_BPL_FAILED' id='c1f306e8'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_FAILED' value='12'/>
    </enum-decl>
    <enum-decl name='of_BPL_FILE_NAME_BYTES' id='c2364107'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_FILE_NAME_BYTES' value='96'/>
    </enum-decl>
    <enum-decl name='of_BPL_INVALID' id='49ef4adc'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_INVALID' value='3'/>
    </enum-decl>
    <enum-decl name='of_BPL_IN_DOUBT' id='f298061b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_IN_DOUBT' value='11'/>
    </enum-decl>
    <enum-decl name='of_BPL_IO' id='f125657d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_IO' value='8'/>
    </enum-decl>
    <enum-decl name='of_BPL_LAZY' id='259b619b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_LAZY' value='4'/>
    </enum-decl>
    <enum-decl name='of_BPL_LIMIT' id='020a0238'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_LIMIT' value='7'/>
    </enum-decl>
    <enum-decl name='of_BPL_LOG_INFO' id='4e5bd85e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_LOG_INFO' value='0'/>
    </enum-decl>
    <enum-decl name='of_BPL_LOG_WARNING' id='03292dd2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_LOG_WARNING' value='1'/>
    </enum-decl>
    <enum-decl name='of_BPL_NOT_FOUND' id='51984315'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_NOT_FOUND' value='1'/>
    </enum-decl>
    <enum-decl name='of_BPL_NO_MEMORY' id='199092ac'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_NO_MEMORY' value='5'/>
    </enum-decl>
    <enum-decl name='of_BPL_NO_SPACE' id='614a19ff'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_NO_SPACE' value='6'/>
    </enum-decl>
    <enum-decl name='of_BPL_OK' id='cd34375b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_OK' value='0'/>
    </enum-decl>
    <enum-decl name='of_BPL_PLACE_BY_HEAT' id='48e4ef4f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_PLACE_BY_HEAT' value='0'/>
    </enum-decl>
    <enum-decl name='of_BPL_PLACE_COLD' id='bbc883af'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_PLACE_COLD' value='2'/>
    </enum-decl>
    <enum-decl name='of_BPL_PLACE_HOT' id='3b3d3854'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_PLACE_HOT' value='1'/>
    </enum-decl>
    <enum-decl name='of_BPL_PLACE_PINNED' id='2c4c7aaf'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_PLACE_PINNED' value='1'/>
    </enum-decl>
    <enum-decl name='of_BPL_PLACE_SPLIT' id='5980b2a3'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_PLACE_SPLIT' value='0'/>
    </enum-decl>
    <enum-decl name='of_BPL_QUEUE_MAX_DEPTH' id='e5ba9ec7'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_QUEUE_MAX_DEPTH' value='16384'/>
    </enum-decl>
    <enum-decl name='of_BPL_READ_ONLY' id='916f6464'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_READ_ONLY' value='2'/>
    </enum-decl>
    <enum-decl name='of_BPL_ROOT' id='f7e0b971'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_ROOT' value='1'/>
    </enum-decl>
    <enum-decl name='of_BPL_SUT_BLOCK_BYTES' id='013cc7f9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_SUT_BLOCK_BYTES' value='4096'/>
    </enum-decl>
    <enum-decl name='of_BPL_SUT_COLD' id='e25928ba'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_SUT_COLD' value='1'/>
    </enum-decl>
    <enum-decl name='of_BPL_SUT_COST_BENEFIT' id='566d4c4d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_SUT_COST_BENEFIT' value='0'/>
    </enum-decl>
    <enum-decl name='of_BPL_SUT_EMPTIEST' id='53913c8b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_SUT_EMPTIEST' value='1'/>
    </enum-decl>
    <enum-decl name='of_BPL_SUT_HOT' id='136d8823'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_SUT_HOT' value='0'/>
    </enum-decl>
    <enum-decl name='of_BPL_SUT_MAX_ROOT_RECORD_BYTES' id='c9fa8985'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_SUT_MAX_ROOT_RECORD_BYTES' value='4096'/>
    </enum-decl>
    <enum-decl name='of_BPL_WAIT' id='390c7e24'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_WAIT' value='4294967295'/>
    </enum-decl>
    <enum-decl name='of_BPL_WRONG_DRIVE' id='db62e69d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='is_BPL_WRONG_DRIVE' value='10'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <class-decl name='bpl_completion' size-in-bits='384' is-struct='yes' visibility='default' id='f38058f0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tag' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='status' type-id='19650e8d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='got' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='file' type-id='1c45627a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='message' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_damage' size-in-bits='512' is-struct='yes' visibility='default' id='7763a557'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='message' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='partition' type-id='fb190dc0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='space_name' type-id='fb190dc0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='key' type-id='fb190dc0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='space' type-id='4eb90994' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='seid' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_file_extent' size-in-bits='192' is-struct='yes' visibility='default' id='761b3145'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tier' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='drive' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='offset' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='len' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_file_info' size-in-bits='128' is-struct='yes' visibility='default' id='68396fc1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='generation' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_file_options' size-in-bits='192' is-struct='yes' visibility='default' id='b8c12961'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='expected_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='placement' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_file_range' size-in-bits='384' is-struct='yes' visibility='default' id='6f5bb0e6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='file' type-id='1c45627a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='offset' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='into' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='len' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='got' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='status' type-id='19650e8d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_observer' size-in-bits='256' is-struct='yes' visibility='default' id='cfeb3d8c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='on_progress' type-id='db7eb22d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='on_damage' type-id='ed743a73' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='context' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_pool_options' size-in-bits='320' is-struct='yes' visibility='default' id='6401bc45'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='alignment' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='budget_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='limit_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='checked' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_pool_stats' size-in-bits='768' is-struct='yes' visibility='default' id='a486e58c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='held_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='idle_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='cached_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='depot_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='spare_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='fragment_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='leased_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='cache_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='bad_return_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='overrun_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='foreign_return_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_pspace_options' size-in-bits='192' is-struct='yes' visibility='default' id='b06aaf35'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='dirty_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='flush_interval_ms' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_segment_info' size-in-bits='256' is-struct='yes' visibility='default' id='67e223d0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='segment' type-id='8061bf54' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='live_bytes' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='stream' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='reserved' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='born' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='incarnation' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_slice' size-in-bits='128' is-struct='yes' visibility='default' id='fb190dc0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='len' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_space' size-in-bits='32' is-struct='yes' visibility='default' id='4eb90994'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='id' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_space_info' size-in-bits='192' is-struct='yes' visibility='default' id='fda9e7e9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='uuid' type-id='29376fe5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='next_seid' type-id='61b7138a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='is_local' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_stats' size-in-bits='3904' is-struct='yes' visibility='default' id='a18928d9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='uses_io_uring' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='drives' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='direct_drives' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='has_failed' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='fallback_reason' type-id='d1617432' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2240'>
        <var-decl name='sequence' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='durable_sequence' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2368'>
        <var-decl name='live_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2432'>
        <var-decl name='used_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2496'>
        <var-decl name='disk_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2560'>
        <var-decl name='memory_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2624'>
        <var-decl name='cache_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2688'>
        <var-decl name='index_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2752'>
        <var-decl name='commits' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2816'>
        <var-decl name='put_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2880'>
        <var-decl name='log_written_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2944'>
        <var-decl name='cleaner_written_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3008'>
        <var-decl name='index_written_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3072'>
        <var-decl name='table_written_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3136'>
        <var-decl name='syncs' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3200'>
        <var-decl name='checkpoints' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3264'>
        <var-decl name='cleaned_segments' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3328'>
        <var-decl name='cleaner_debt_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3392'>
        <var-decl name='cache_hits' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3456'>
        <var-decl name='cache_misses' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3520'>
        <var-decl name='index_page_reads' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3584'>
        <var-decl name='oldest_view_sequence' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3648'>
        <var-decl name='oldest_view_age_ms' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3712'>
        <var-decl name='pinned_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3776'>
        <var-decl name='file_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3840'>
        <var-decl name='cold_file_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_store_options' size-in-bits='1344' is-struct='yes' visibility='default' id='aa9250f2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='memory_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='stripe_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='cold_dirs' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='cold_dir_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='cold_capacity_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='write_through_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='promotion_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='bucket_seids' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='hot_percent' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='672'>
        <var-decl name='stress_tiers' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='segment_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='descriptor_budget' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='flush_interval_ms' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='864'>
        <var-decl name='no_threads' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='on_message' type-id='390191eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='on_background_error' type-id='03e976a4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='callback_context' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='small_file_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='cold_stripe_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='file_prefix_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='file_head_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_sut_change' size-in-bits='64' is-struct='yes' visibility='default' id='f1e34deb'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='segment' type-id='8061bf54' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='bytes' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_sut_options' size-in-bits='448' is-struct='yes' visibility='default' id='1484b76b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='segment_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='memory_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='capacity_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='cold_dirs' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='cold_dir_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='cold_capacity_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_sut_request' size-in-bits='192' is-struct='yes' visibility='default' id='c39b6290'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='tier' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='stream' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='keep_free' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='prefer_written' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_sut_stats' size-in-bits='576' is-struct='yes' visibility='default' id='fac09d42'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='segment_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='used_segments' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='free_segments' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='available_segments' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='live_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='clock' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='table_written_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='resident_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_tier_stats' size-in-bits='1024' is-struct='yes' visibility='default' id='1c54ac3a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='hot_live_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='hot_used_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='hot_disk_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='hot_reads' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='hot_buckets' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='cold_live_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='cold_used_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='cold_disk_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='cold_reads' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='cold_cleaned_segments' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='promoted_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='demoted_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='demotion_written_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='written_through_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='shadow_rescues' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_totals' size-in-bits='384' is-struct='yes' visibility='default' id='767ec905'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sequence' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='objects' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='files' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='damaged' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='bpl_uuid' size-in-bits='128' is-struct='yes' visibility='default' id='29376fe5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='bytes' type-id='fa9986a5' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='__uint8_t' type-id='002ac4a6' id='c51d6389'/>
    <typedef-decl name='bpl_buffer' type-id='6f9864c4' id='37bb4f51'/>
    <typedef-decl name='bpl_cache' type-id='be179418' id='4d4d468f'/>
    <typedef-decl name='bpl_completion' type-id='f38058f0' id='937480c5'/>
    <typedef-decl name='bpl_damage' type-id='7763a557' id='9d757e7a'/>
    <typedef-decl name='bpl_file' type-id='7d76517c' id='585df795'/>
    <typedef-decl name='bpl_file_extent' type-id='761b3145' id='d0cee372'/>
    <typedef-decl name='bpl_file_info' type-id='68396fc1' id='1d43043e'/>
    <typedef-decl name='bpl_file_options' type-id='b8c12961' id='e8f86f30'/>
    <typedef-decl name='bpl_file_range' type-id='6f5bb0e6' id='7a80afcb'/>
    <typedef-decl name='bpl_file_writer' type-id='0c6f1ed6' id='b4cc7cd1'/>
    <typedef-decl name='bpl_observer' type-id='cfeb3d8c' id='e5b105ed'/>
    <typedef-decl name='bpl_oid' type-id='9c313c2d' id='62f910f1'/>
    <typedef-decl name='bpl_partition' type-id='14709c08' id='2d31154f'/>
    <typedef-decl name='bpl_pool' type-id='b6a93cf8' id='7f37ed79'/>
    <typedef-decl name='bpl_pool_options' type-id='6401bc45' id='93a8425c'/>
    <typedef-decl name='bpl_pool_stats' type-id='a486e58c' id='51f04661'/>
    <typedef-decl name='bpl_pspace' type-id='a75b61e8' id='bb5e9ff1'/>
    <typedef-decl name='bpl_pspace_options' type-id='b06aaf35' id='8534e584'/>
    <typedef-decl name='bpl_ptxn' type-id='dea796d4' id='d9e272b1'/>
    <typedef-decl name='bpl_queue' type-id='9f878bcd' id='cdae1dea'/>
    <typedef-decl name='bpl_segment' type-id='8f92235e' id='8061bf54'/>
    <typedef-decl name='bpl_segment_info' type-id='67e223d0' id='36a8d2a9'/>
    <typedef-decl name='bpl_seid' type-id='8f92235e' id='61b7138a'/>
    <typedef-decl name='bpl_slice' type-id='fb190dc0' id='a28d6b53'/>
    <typedef-decl name='bpl_space' type-id='4eb90994' id='26a11b77'/>
    <typedef-decl name='bpl_space_info' type-id='fda9e7e9' id='9d591424'/>
    <typedef-decl name='bpl_stats' type-id='a18928d9' id='44f94006'/>
    <typedef-decl name='bpl_status' type-id='3ff5601b' id='19650e8d'/>
    <typedef-decl name='bpl_store' type-id='83c860fb' id='f470d354'/>
    <typedef-decl name='bpl_store_options' type-id='aa9250f2' id='112ed8e9'/>
    <typedef-decl name='bpl_sut' type-id='b832a7ca' id='49fa7559'/>
    <typedef-decl name='bpl_sut_change' type-id='f1e34deb' id='be2787a6'/>
    <typedef-decl name='bpl_sut_options' type-id='1484b76b' id='7bf77e7c'/>
    <typedef-decl name='bpl_sut_request' type-id='c39b6290' id='ca0e2c5f'/>
    <typedef-decl name='bpl_sut_stats' type-id='fac09d42' id='d72b8281'/>
    <typedef-decl name='bpl_tier_stats' type-id='1c54ac3a' id='498bb5f7'/>
    <typedef-decl name='bpl_totals' type-id='767ec905' id='ee067be8'/>
    <typedef-decl name='bpl_txn' type-id='df379608' id='5a280043'/>
    <typedef-decl name='bpl_uuid' type-id='29376fe5' id='8865d9f8'/>
    <typedef-decl name='bpl_view' type-id='05ab53b3' id='40f61f0e'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='uint8_t' type-id='c51d6389' id='b96825af'/>
    <array-type-def dimensions='1' type-id='b96825af' size-in-bits='128' id='fa9986a5'>
      <subrange length='16' type-id='f0981eeb' id='848d0938'/>
    </array-type-def>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='6f9864c4' size-in-bits='64' id='f6b2bbe2'/>
    <pointer-type-def type-id='37bb4f51' size-in-bits='64' id='f6b2bbe3'/>
    <pointer-type-def type-id='f6b2bbe2' size-in-bits='64' id='235d9bd8'/>
    <pointer-type-def type-id='be179418' size-in-bits='64' id='8cbf37ae'/>
    <pointer-type-def type-id='4d4d468f' size-in-bits='64' id='8cbf37af'/>
    <pointer-type-def type-id='8cbf37ae' size-in-bits='64' id='150464cc'/>
    <pointer-type-def type-id='f38058f0' size-in-bits='64' id='2e7c2f26'/>
    <pointer-type-def type-id='937480c5' size-in-bits='64' id='2e7c2f27'/>
    <pointer-type-def type-id='9d757e7a' size-in-bits='64' id='a67a9f8f'/>
    <pointer-type-def type-id='7d76517c' size-in-bits='64' id='1c45627a'/>
    <pointer-type-def type-id='585df795' size-in-bits='64' id='1c45627b'/>
    <pointer-type-def type-id='1c45627a' size-in-bits='64' id='d139c3f0'/>
    <pointer-type-def type-id='761b3145' size-in-bits='64' id='1997a7f5'/>
    <pointer-type-def type-id='d0cee372' size-in-bits='64' id='1997a7f6'/>
    <pointer-type-def type-id='68396fc1' size-in-bits='64' id='6882ee99'/>
    <pointer-type-def type-id='1d43043e' size-in-bits='64' id='6882ee9a'/>
    <pointer-type-def type-id='e8f86f30' size-in-bits='64' id='7f34fcd9'/>
    <pointer-type-def type-id='6f5bb0e6' size-in-bits='64' id='d8acf9fc'/>
    <pointer-type-def type-id='7a80afcb' size-in-bits='64' id='d8acf9fd'/>
    <pointer-type-def type-id='0c6f1ed6' size-in-bits='64' id='0c075f1c'/>
    <pointer-type-def type-id='b4cc7cd1' size-in-bits='64' id='0c075f1d'/>
    <pointer-type-def type-id='0c075f1c' size-in-bits='64' id='259ae202'/>
    <pointer-type-def type-id='e5b105ed' size-in-bits='64' id='aaf152da'/>
    <pointer-type-def type-id='62f910f1' size-in-bits='64' id='d7f310c0'/>
    <pointer-type-def type-id='14709c08' size-in-bits='64' id='5b9cd00e'/>
    <pointer-type-def type-id='2d31154f' size-in-bits='64' id='5b9cd00f'/>
    <pointer-type-def type-id='5b9cd00e' size-in-bits='64' id='5bdba8ac'/>
    <pointer-type-def type-id='b6a93cf8' size-in-bits='64' id='2fb231fe'/>
    <pointer-type-def type-id='7f37ed79' size-in-bits='64' id='2fb231ff'/>
    <pointer-type-def type-id='2fb231fe' size-in-bits='64' id='e98470bc'/>
    <pointer-type-def type-id='93a8425c' size-in-bits='64' id='f32ff235'/>
    <pointer-type-def type-id='a486e58c' size-in-bits='64' id='a10e04aa'/>
    <pointer-type-def type-id='51f04661' size-in-bits='64' id='a10e04ab'/>
    <pointer-type-def type-id='a75b61e8' size-in-bits='64' id='54bf21fe'/>
    <pointer-type-def type-id='bb5e9ff1' size-in-bits='64' id='54bf21ff'/>
    <pointer-type-def type-id='54bf21fe' size-in-bits='64' id='3ce240bc'/>
    <pointer-type-def type-id='8534e584' size-in-bits='64' id='76eae235'/>
    <pointer-type-def type-id='dea796d4' size-in-bits='64' id='840df2d2'/>
    <pointer-type-def type-id='d9e272b1' size-in-bits='64' id='840df2d3'/>
    <pointer-type-def type-id='840df2d2' size-in-bits='64' id='d9f57c68'/>
    <pointer-type-def type-id='9f878bcd' size-in-bits='64' id='2943de2d'/>
    <pointer-type-def type-id='cdae1dea' size-in-bits='64' id='2943de2e'/>
    <pointer-type-def type-id='2943de2d' size-in-bits='64' id='fcd68505'/>
    <pointer-type-def type-id='8061bf54' size-in-bits='64' id='d75ae60b'/>
    <pointer-type-def type-id='67e223d0' size-in-bits='64' id='d0ea4ea6'/>
    <pointer-type-def type-id='36a8d2a9' size-in-bits='64' id='d0ea4ea7'/>
    <pointer-type-def type-id='61b7138a' size-in-bits='64' id='a8f93bff'/>
    <pointer-type-def type-id='fb190dc0' size-in-bits='64' id='ab4a9746'/>
    <pointer-type-def type-id='a28d6b53' size-in-bits='64' id='ab4a9747'/>
    <pointer-type-def type-id='4eb90994' size-in-bits='64' id='e90cef82'/>
    <pointer-type-def type-id='26a11b77' size-in-bits='64' id='e90cef83'/>
    <pointer-type-def type-id='fda9e7e9' size-in-bits='64' id='3f1343d1'/>
    <pointer-type-def type-id='9d591424' size-in-bits='64' id='3f1343d2'/>
    <pointer-type-def type-id='a18928d9' size-in-bits='64' id='eccee431'/>
    <pointer-type-def type-id='44f94006' size-in-bits='64' id='eccee432'/>
    <pointer-type-def type-id='19650e8d' size-in-bits='64' id='c485d322'/>
    <pointer-type-def type-id='83c860fb' size-in-bits='64' id='f992583b'/>
    <pointer-type-def type-id='f470d354' size-in-bits='64' id='f992583c'/>
    <pointer-type-def type-id='f992583b' size-in-bits='64' id='f260a2c3'/>
    <pointer-type-def type-id='112ed8e9' size-in-bits='64' id='8b7aba50'/>
    <pointer-type-def type-id='b832a7ca' size-in-bits='64' id='d3d907a8'/>
    <pointer-type-def type-id='49fa7559' size-in-bits='64' id='d3d907a9'/>
    <pointer-type-def type-id='d3d907a8' size-in-bits='64' id='00a6d1a6'/>
    <pointer-type-def type-id='be2787a6' size-in-bits='64' id='d960c57b'/>
    <pointer-type-def type-id='7bf77e7c' size-in-bits='64' id='d9365a0b'/>
    <pointer-type-def type-id='ca0e2c5f' size-in-bits='64' id='ca50df06'/>
    <pointer-type-def type-id='fac09d42' size-in-bits='64' id='2cbd37d0'/>
    <pointer-type-def type-id='d72b8281' size-in-bits='64' id='2cbd37d1'/>
    <pointer-type-def type-id='1c54ac3a' size-in-bits='64' id='fc651568'/>
    <pointer-type-def type-id='498bb5f7' size-in-bits='64' id='fc651569'/>
    <pointer-type-def type-id='767ec905' size-in-bits='64' id='e6e5e4f5'/>
    <pointer-type-def type-id='ee067be8' size-in-bits='64' id='e6e5e4f6'/>
    <pointer-type-def type-id='df379608' size-in-bits='64' id='698d5dae'/>
    <pointer-type-def type-id='5a280043' size-in-bits='64' id='698d5daf'/>
    <qualified-type-def type-id='698d5dae' const='yes' id='b64b5e21'/>
    <pointer-type-def type-id='b64b5e21' size-in-bits='64' id='03a50b51'/>
    <pointer-type-def type-id='698d5dae' size-in-bits='64' id='ad8a36cc'/>
    <pointer-type-def type-id='29376fe5' size-in-bits='64' id='d646e965'/>
    <pointer-type-def type-id='8865d9f8' size-in-bits='64' id='d646e966'/>
    <pointer-type-def type-id='05ab53b3' size-in-bits='64' id='983571a3'/>
    <pointer-type-def type-id='40f61f0e' size-in-bits='64' id='983571a4'/>
    <pointer-type-def type-id='e1f36e53' size-in-bits='64' id='bb2c6c17'/>
    <pointer-type-def type-id='983571a3' size-in-bits='64' id='2521baab'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <qualified-type-def type-id='6f9864c4' const='yes' id='fa43afa1'/>
    <pointer-type-def type-id='fa43afa1' size-in-bits='64' id='838d57d1'/>
    <qualified-type-def type-id='7763a557' const='yes' id='86aee80a'/>
    <pointer-type-def type-id='86aee80a' size-in-bits='64' id='25576a60'/>
    <qualified-type-def type-id='7d76517c' const='yes' id='036ebe25'/>
    <pointer-type-def type-id='036ebe25' size-in-bits='64' id='7655319d'/>
    <qualified-type-def type-id='68396fc1' const='yes' id='3162124e'/>
    <pointer-type-def type-id='3162124e' size-in-bits='64' id='2162f36c'/>
    <qualified-type-def type-id='b8c12961' const='yes' id='722a7a80'/>
    <pointer-type-def type-id='722a7a80' size-in-bits='64' id='62df199e'/>
    <qualified-type-def type-id='cfeb3d8c' const='yes' id='65aedebd'/>
    <pointer-type-def type-id='65aedebd' size-in-bits='64' id='a94867b5'/>
    <qualified-type-def type-id='6401bc45' const='yes' id='18d0ea4c'/>
    <pointer-type-def type-id='18d0ea4c' size-in-bits='64' id='76e0fe92'/>
    <qualified-type-def type-id='b06aaf35' const='yes' id='37e90bf4'/>
    <pointer-type-def type-id='37e90bf4' size-in-bits='64' id='e1ddae7a'/>
    <qualified-type-def type-id='9f878bcd' const='yes' id='48ec6e3a'/>
    <pointer-type-def type-id='48ec6e3a' size-in-bits='64' id='dc314330'/>
    <qualified-type-def type-id='61b7138a' const='yes' id='aafdd6fa'/>
    <pointer-type-def type-id='aafdd6fa' size-in-bits='64' id='fd992970'/>
    <qualified-type-def type-id='aa9250f2' const='yes' id='7fe15939'/>
    <pointer-type-def type-id='7fe15939' size-in-bits='64' id='62bf38e9'/>
    <qualified-type-def type-id='f1e34deb' const='yes' id='78239336'/>
    <pointer-type-def type-id='78239336' size-in-bits='64' id='3c009514'/>
    <qualified-type-def type-id='1484b76b' const='yes' id='5fa77b4c'/>
    <pointer-type-def type-id='5fa77b4c' size-in-bits='64' id='faa74192'/>
    <qualified-type-def type-id='c39b6290' const='yes' id='886bbf2f'/>
    <pointer-type-def type-id='886bbf2f' size-in-bits='64' id='c69db4df'/>
    <qualified-type-def type-id='29376fe5' const='yes' id='6f2072c8'/>
    <pointer-type-def type-id='6f2072c8' size-in-bits='64' id='d214d9c6'/>
    <qualified-type-def type-id='05ab53b3' const='yes' id='5050975e'/>
    <pointer-type-def type-id='5050975e' size-in-bits='64' id='e2de6b9c'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='403dbc71' size-in-bits='64' id='e5f872ed'/>
    <pointer-type-def type-id='cacf0f16' size-in-bits='64' id='36b5e028'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='8f92235e' const='yes' id='b9930aae'/>
    <pointer-type-def type-id='b9930aae' size-in-bits='64' id='a6798dcc'/>
    <pointer-type-def type-id='fec2782a' size-in-bits='64' id='b98b07cc'/>
    <pointer-type-def type-id='c9d0ae91' size-in-bits='64' id='b57a327d'/>
    <pointer-type-def type-id='7ee67639' size-in-bits='64' id='db7eb22d'/>
    <pointer-type-def type-id='c4d72494' size-in-bits='64' id='ddbfa626'/>
    <pointer-type-def type-id='95e97e5e' size-in-bits='64' id='7292109c'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='9a08b7de' size-in-bits='64' id='7454cfb0'/>
    <pointer-type-def type-id='c4e2d86a' size-in-bits='64' id='33516964'/>
    <pointer-type-def type-id='b948f5da' size-in-bits='64' id='fc09cdc4'/>
    <pointer-type-def type-id='0616d6ca' size-in-bits='64' id='733f465c'/>
    <pointer-type-def type-id='b2d7a032' size-in-bits='64' id='85535f24'/>
    <pointer-type-def type-id='d3ff3782' size-in-bits='64' id='8544cb64'/>
    <pointer-type-def type-id='e47c1392' size-in-bits='64' id='76e1f94c'/>
    <pointer-type-def type-id='54136541' size-in-bits='64' id='e361188d'/>
    <pointer-type-def type-id='ebb7fb7b' size-in-bits='64' id='33cd4dff'/>
    <pointer-type-def type-id='49396f77' size-in-bits='64' id='a8420e2b'/>
    <pointer-type-def type-id='1618dd41' size-in-bits='64' id='0cbc4cfd'/>
    <pointer-type-def type-id='4a18d109' size-in-bits='64' id='ae22f945'/>
    <pointer-type-def type-id='787d1bba' size-in-bits='64' id='589604d4'/>
    <pointer-type-def type-id='95188ae5' size-in-bits='64' id='d645cf89'/>
    <pointer-type-def type-id='e9c4ca3f' size-in-bits='64' id='82461203'/>
    <pointer-type-def type-id='1f691134' size-in-bits='64' id='1c9695fe'/>
    <pointer-type-def type-id='5934c89d' size-in-bits='64' id='2d4f6b71'/>
    <pointer-type-def type-id='ef103bc2' size-in-bits='64' id='dad51c3c'/>
    <pointer-type-def type-id='606cabd8' size-in-bits='64' id='33346b5a'/>
    <pointer-type-def type-id='e28f8f97' size-in-bits='64' id='6b2f3f8b'/>
    <pointer-type-def type-id='3010844d' size-in-bits='64' id='1c3d2ee1'/>
    <pointer-type-def type-id='c0d126f8' size-in-bits='64' id='899199fa'/>
    <pointer-type-def type-id='7f4133cd' size-in-bits='64' id='04731f61'/>
    <pointer-type-def type-id='040a4336' size-in-bits='64' id='9ceb1da0'/>
    <pointer-type-def type-id='98670c56' size-in-bits='64' id='3a9c0fe0'/>
    <pointer-type-def type-id='8f3bb0b4' size-in-bits='64' id='5384624e'/>
    <pointer-type-def type-id='4b35c834' size-in-bits='64' id='62081fee'/>
    <pointer-type-def type-id='c0d126f9' size-in-bits='64' id='899199fb'/>
    <pointer-type-def type-id='0e85793b' size-in-bits='64' id='3c1b503f'/>
    <pointer-type-def type-id='d955f998' size-in-bits='64' id='c402cca2'/>
    <pointer-type-def type-id='f7b09201' size-in-bits='64' id='9dc213c5'/>
    <pointer-type-def type-id='15b39321' size-in-bits='64' id='be77b5c5'/>
    <pointer-type-def type-id='0104e9a6' size-in-bits='64' id='30536d70'/>
    <pointer-type-def type-id='e4f1204a' size-in-bits='64' id='58a9e75c'/>
    <pointer-type-def type-id='a97cdad7' size-in-bits='64' id='7e03df6b'/>
    <pointer-type-def type-id='18c502b6' size-in-bits='64' id='2ed84b18'/>
    <pointer-type-def type-id='40588c89' size-in-bits='64' id='8f52154d'/>
    <pointer-type-def type-id='d1573b12' size-in-bits='64' id='587abeb4'/>
    <pointer-type-def type-id='631dc8e3' size-in-bits='64' id='7a6cc0e7'/>
    <pointer-type-def type-id='2ceeb689' size-in-bits='64' id='b7e9defd'/>
    <pointer-type-def type-id='a078a31b' size-in-bits='64' id='7c7dc14f'/>
    <pointer-type-def type-id='1decb387' size-in-bits='64' id='28b9a26b'/>
    <pointer-type-def type-id='65a442c0' size-in-bits='64' id='2cee63da'/>
    <pointer-type-def type-id='a25b4afa' size-in-bits='64' id='d722cc84'/>
    <pointer-type-def type-id='1190053d' size-in-bits='64' id='5a27bf59'/>
    <pointer-type-def type-id='b79781c3' size-in-bits='64' id='e328dedf'/>
    <pointer-type-def type-id='15900eb5' size-in-bits='64' id='822f4501'/>
    <pointer-type-def type-id='fefcb62c' size-in-bits='64' id='51a8ecb6'/>
    <pointer-type-def type-id='abd85eac' size-in-bits='64' id='c613e67e'/>
    <pointer-type-def type-id='90f196e1' size-in-bits='64' id='a99a5afd'/>
    <pointer-type-def type-id='f1e97354' size-in-bits='64' id='efc2fe46'/>
    <pointer-type-def type-id='b1a03ccf' size-in-bits='64' id='841f6ca3'/>
    <pointer-type-def type-id='08560275' size-in-bits='64' id='92d70389'/>
    <pointer-type-def type-id='77c0c3a1' size-in-bits='64' id='25fb6b05'/>
    <pointer-type-def type-id='8c9f0dea' size-in-bits='64' id='3ea19b94'/>
    <pointer-type-def type-id='a4c5d373' size-in-bits='64' id='b0e38027'/>
    <pointer-type-def type-id='bfd37957' size-in-bits='64' id='4ffdf10b'/>
    <pointer-type-def type-id='8141fedd' size-in-bits='64' id='af9591a1'/>
    <pointer-type-def type-id='1483f39c' size-in-bits='64' id='62c78cce'/>
    <pointer-type-def type-id='b1973631' size-in-bits='64' id='7b60c62d'/>
    <pointer-type-def type-id='ef8e6a07' size-in-bits='64' id='fb3c72c3'/>
    <pointer-type-def type-id='cb19fbe4' size-in-bits='64' id='58036bc6'/>
    <pointer-type-def type-id='6ce91b42' size-in-bits='64' id='7985ba5c'/>
    <pointer-type-def type-id='35e21314' size-in-bits='64' id='80d07b16'/>
    <pointer-type-def type-id='ee11cdcf' size-in-bits='64' id='ff4b14db'/>
    <pointer-type-def type-id='ef8cc0f2' size-in-bits='64' id='822344ec'/>
    <pointer-type-def type-id='fe5fc831' size-in-bits='64' id='13b14005'/>
    <pointer-type-def type-id='c36dab2a' size-in-bits='64' id='cfd4cab4'/>
    <pointer-type-def type-id='49c5e788' size-in-bits='64' id='7683be52'/>
    <pointer-type-def type-id='0506000f' size-in-bits='64' id='0dd28e23'/>
    <pointer-type-def type-id='7035f816' size-in-bits='64' id='4f245a98'/>
    <pointer-type-def type-id='8f6e6467' size-in-bits='64' id='1ff5147b'/>
    <pointer-type-def type-id='b5edefd5' size-in-bits='64' id='ac33e449'/>
    <pointer-type-def type-id='5516e950' size-in-bits='64' id='7a5936fa'/>
    <pointer-type-def type-id='d26932a5' size-in-bits='64' id='aa893731'/>
    <pointer-type-def type-id='79bf7c43' size-in-bits='64' id='018808f7'/>
    <pointer-type-def type-id='8dec7c91' size-in-bits='64' id='5e3ac66d'/>
    <pointer-type-def type-id='e2972867' size-in-bits='64' id='458fa5bb'/>
    <pointer-type-def type-id='8e9baf04' size-in-bits='64' id='c50db44e'/>
    <pointer-type-def type-id='ce543320' size-in-bits='64' id='0001b762'/>
    <pointer-type-def type-id='bfe2a777' size-in-bits='64' id='0e3daf93'/>
    <pointer-type-def type-id='5bd18ab5' size-in-bits='64' id='37bc3f51'/>
    <pointer-type-def type-id='ef7a3645' size-in-bits='64' id='08f367e1'/>
    <pointer-type-def type-id='dabfa70a' size-in-bits='64' id='d3f9aeb4'/>
    <pointer-type-def type-id='53dfb869' size-in-bits='64' id='5ab2c96d'/>
    <pointer-type-def type-id='59054548' size-in-bits='64' id='72ff0962'/>
    <pointer-type-def type-id='6950a720' size-in-bits='64' id='8314bfba'/>
    <pointer-type-def type-id='534f1e2f' size-in-bits='64' id='ce136b53'/>
    <pointer-type-def type-id='69228f0c' size-in-bits='64' id='a8006bc6'/>
    <pointer-type-def type-id='00d3817e' size-in-bits='64' id='34f4b168'/>
    <pointer-type-def type-id='1aaef5b3' size-in-bits='64' id='e0506727'/>
    <pointer-type-def type-id='cf8d99e8' size-in-bits='64' id='9edfdeea'/>
    <pointer-type-def type-id='57ce0093' size-in-bits='64' id='4080d83f'/>
    <pointer-type-def type-id='65db39d8' size-in-bits='64' id='a05a43ca'/>
    <pointer-type-def type-id='bc550a79' size-in-bits='64' id='71928d9d'/>
    <pointer-type-def type-id='9afe5c79' size-in-bits='64' id='d51145bd'/>
    <pointer-type-def type-id='26393881' size-in-bits='64' id='fff0082d'/>
    <pointer-type-def type-id='589fccc9' size-in-bits='64' id='f0971285'/>
    <pointer-type-def type-id='bafb7108' size-in-bits='64' id='e5262bd2'/>
    <pointer-type-def type-id='6aa58b87' size-in-bits='64' id='57cca37b'/>
    <pointer-type-def type-id='a10f88b6' size-in-bits='64' id='ccecb450'/>
    <pointer-type-def type-id='f63c42f5' size-in-bits='64' id='d6b3e5c1'/>
    <pointer-type-def type-id='2ea97d28' size-in-bits='64' id='caa804f2'/>
    <pointer-type-def type-id='ae2eaa42' size-in-bits='64' id='0838a534'/>
    <pointer-type-def type-id='fdbaf693' size-in-bits='64' id='7d21f3ff'/>
    <pointer-type-def type-id='a01064f4' size-in-bits='64' id='8a1f8316'/>
    <pointer-type-def type-id='b61fa654' size-in-bits='64' id='8721266e'/>
    <pointer-type-def type-id='1f8dfa9e' size-in-bits='64' id='1393cce0'/>
    <pointer-type-def type-id='3f8ba7b5' size-in-bits='64' id='6cd7ae51'/>
    <pointer-type-def type-id='8f92235e' size-in-bits='64' id='90421557'/>
    <pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae'/>
    <pointer-type-def type-id='bcd9a893' size-in-bits='64' id='f34538c7'/>
    <pointer-type-def type-id='688e69d3' size-in-bits='64' id='18811ba7'/>
    <pointer-type-def type-id='78a51fa7' size-in-bits='64' id='213dff0b'/>
    <pointer-type-def type-id='ef3129df' size-in-bits='64' id='b6173e03'/>
    <pointer-type-def type-id='a22e1b41' size-in-bits='64' id='333ce29d'/>
    <pointer-type-def type-id='9b7d69df' size-in-bits='64' id='600afb73'/>
    <pointer-type-def type-id='dc898517' size-in-bits='64' id='9af6b23b'/>
    <pointer-type-def type-id='11e0ba7f' size-in-bits='64' id='914e95fb'/>
    <pointer-type-def type-id='58a6170a' size-in-bits='64' id='8bcd7404'/>
    <pointer-type-def type-id='c10e41fd' size-in-bits='64' id='cbf361d9'/>
    <pointer-type-def type-id='eb451a5f' size-in-bits='64' id='6dcb4643'/>
    <pointer-type-def type-id='ef5dfcc0' size-in-bits='64' id='ab27ce32'/>
    <pointer-type-def type-id='c24417f9' size-in-bits='64' id='88edf505'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='96ccc767' size-in-bits='64' id='ed743a73'/>
    <pointer-type-def type-id='60d93f92' size-in-bits='64' id='03e976a4'/>
    <pointer-type-def type-id='5ba33c67' size-in-bits='64' id='390191eb'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='8994496b' size-in-bits='64' id='586b1137'/>
    <pointer-type-def type-id='8505d1b1' size-in-bits='64' id='da78b7ad'/>
    <pointer-type-def type-id='01e817ad' size-in-bits='64' id='40798479'/>
    <pointer-type-def type-id='67dcaa81' size-in-bits='64' id='a98ededd'/>
    <qualified-type-def type-id='eaa32e2f' const='yes' id='83be723c'/>
    <pointer-type-def type-id='83be723c' size-in-bits='64' id='7acd98a2'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <class-decl name='bpl_buffer' is-struct='yes' visibility='default' is-declaration-only='yes' id='6f9864c4'/>
    <class-decl name='bpl_cache' is-struct='yes' visibility='default' is-declaration-only='yes' id='be179418'/>
    <class-decl name='bpl_file' is-struct='yes' visibility='default' is-declaration-only='yes' id='7d76517c'/>
    <class-decl name='bpl_file_writer' is-struct='yes' visibility='default' is-declaration-only='yes' id='0c6f1ed6'/>
    <class-decl name='bpl_partition' is-struct='yes' visibility='default' is-declaration-only='yes' id='14709c08'/>
    <class-decl name='bpl_pool' is-struct='yes' visibility='default' is-declaration-only='yes' id='b6a93cf8'/>
    <class-decl name='bpl_pspace' is-struct='yes' visibility='default' is-declaration-only='yes' id='a75b61e8'/>
    <class-decl name='bpl_ptxn' is-struct='yes' visibility='default' is-declaration-only='yes' id='dea796d4'/>
    <class-decl name='bpl_queue' is-struct='yes' visibility='default' is-declaration-only='yes' id='9f878bcd'/>
    <class-decl name='bpl_store' is-struct='yes' visibility='default' is-declaration-only='yes' id='83c860fb'/>
    <class-decl name='bpl_sut' is-struct='yes' visibility='default' is-declaration-only='yes' id='b832a7ca'/>
    <class-decl name='bpl_txn' is-struct='yes' visibility='default' is-declaration-only='yes' id='df379608'/>
    <class-decl name='bpl_view' is-struct='yes' visibility='default' is-declaration-only='yes' id='05ab53b3'/>
    <type-decl name='void' id='48b5725f'/>
    <var-decl name='call_bpl_alloc' type-id='40798479' mangled-name='call_bpl_alloc' visibility='default' elf-symbol-id='call_bpl_alloc'/>
    <var-decl name='call_bpl_alloc_batch' type-id='1c9695fe' mangled-name='call_bpl_alloc_batch' visibility='default' elf-symbol-id='call_bpl_alloc_batch'/>
    <var-decl name='call_bpl_buffer_capacity' type-id='ccecb450' mangled-name='call_bpl_buffer_capacity' visibility='default' elf-symbol-id='call_bpl_buffer_capacity'/>
    <var-decl name='call_bpl_buffer_data' type-id='586b1137' mangled-name='call_bpl_buffer_data' visibility='default' elf-symbol-id='call_bpl_buffer_data'/>
    <var-decl name='call_bpl_buffer_get' type-id='2d4f6b71' mangled-name='call_bpl_buffer_get' visibility='default' elf-symbol-id='call_bpl_buffer_get'/>
    <var-decl name='call_bpl_buffer_return' type-id='f34538c7' mangled-name='call_bpl_buffer_return' visibility='default' elf-symbol-id='call_bpl_buffer_return'/>
    <var-decl name='call_bpl_cache_alloc' type-id='da78b7ad' mangled-name='call_bpl_cache_alloc' visibility='default' elf-symbol-id='call_bpl_cache_alloc'/>
    <var-decl name='call_bpl_cache_close' type-id='18811ba7' mangled-name='call_bpl_cache_close' visibility='default' elf-symbol-id='call_bpl_cache_close'/>
    <var-decl name='call_bpl_cache_free' type-id='213dff0b' mangled-name='call_bpl_cache_free' visibility='default' elf-symbol-id='call_bpl_cache_free'/>
    <var-decl name='call_bpl_cache_open' type-id='d645cf89' mangled-name='call_bpl_cache_open' visibility='default' elf-symbol-id='call_bpl_cache_open'/>
    <var-decl name='call_bpl_file_append' type-id='8544cb64' mangled-name='call_bpl_file_append' visibility='default' elf-symbol-id='call_bpl_file_append'/>
    <var-decl name='call_bpl_file_close' type-id='b6173e03' mangled-name='call_bpl_file_close' visibility='default' elf-symbol-id='call_bpl_file_close'/>
    <var-decl name='call_bpl_file_create' type-id='589604d4' mangled-name='call_bpl_file_create' visibility='default' elf-symbol-id='call_bpl_file_create'/>
    <var-decl name='call_bpl_file_discard' type-id='333ce29d' mangled-name='call_bpl_file_discard' visibility='default' elf-symbol-id='call_bpl_file_discard'/>
    <var-decl name='call_bpl_file_finish' type-id='85535f24' mangled-name='call_bpl_file_finish' visibility='default' elf-symbol-id='call_bpl_file_finish'/>
    <var-decl name='call_bpl_file_name' type-id='7454cfb0' mangled-name='call_bpl_file_name' visibility='default' elf-symbol-id='call_bpl_file_name'/>
    <var-decl name='call_bpl_file_open' type-id='9edfdeea' mangled-name='call_bpl_file_open' visibility='default' elf-symbol-id='call_bpl_file_open'/>
    <var-decl name='call_bpl_file_plan' type-id='33516964' mangled-name='call_bpl_file_plan' visibility='default' elf-symbol-id='call_bpl_file_plan'/>
    <var-decl name='call_bpl_file_publish' type-id='85535f24' mangled-name='call_bpl_file_publish' visibility='default' elf-symbol-id='call_bpl_file_publish'/>
    <var-decl name='call_bpl_file_read' type-id='fc09cdc4' mangled-name='call_bpl_file_read' visibility='default' elf-symbol-id='call_bpl_file_read'/>
    <var-decl name='call_bpl_file_read_many' type-id='733f465c' mangled-name='call_bpl_file_read_many' visibility='default' elf-symbol-id='call_bpl_file_read_many'/>
    <var-decl name='call_bpl_file_size' type-id='1393cce0' mangled-name='call_bpl_file_size' visibility='default' elf-symbol-id='call_bpl_file_size'/>
    <var-decl name='call_bpl_free' type-id='b7f9d8e6' mangled-name='call_bpl_free' visibility='default' elf-symbol-id='call_bpl_free'/>
    <var-decl name='call_bpl_free_batch' type-id='88edf505' mangled-name='call_bpl_free_batch' visibility='default' elf-symbol-id='call_bpl_free_batch'/>
    <var-decl name='call_bpl_last_error' type-id='e5f872ed' mangled-name='call_bpl_last_error' visibility='default' elf-symbol-id='call_bpl_last_error'/>
    <var-decl name='call_bpl_oid_translate' type-id='57cca37b' mangled-name='call_bpl_oid_translate' visibility='default' elf-symbol-id='call_bpl_oid_translate'/>
    <var-decl name='call_bpl_partition_close' type-id='600afb73' mangled-name='call_bpl_partition_close' visibility='default' elf-symbol-id='call_bpl_partition_close'/>
    <var-decl name='call_bpl_partition_drop_pspace' type-id='e361188d' mangled-name='call_bpl_partition_drop_pspace' visibility='default' elf-symbol-id='call_bpl_partition_drop_pspace'/>
    <var-decl name='call_bpl_partition_list_pspaces' type-id='a8420e2b' mangled-name='call_bpl_partition_list_pspaces' visibility='default' elf-symbol-id='call_bpl_partition_list_pspaces'/>
    <var-decl name='call_bpl_partition_open' type-id='a99a5afd' mangled-name='call_bpl_partition_open' visibility='default' elf-symbol-id='call_bpl_partition_open'/>
    <var-decl name='call_bpl_partition_place' type-id='0cbc4cfd' mangled-name='call_bpl_partition_place' visibility='default' elf-symbol-id='call_bpl_partition_place'/>
    <var-decl name='call_bpl_pool_close' type-id='9af6b23b' mangled-name='call_bpl_pool_close' visibility='default' elf-symbol-id='call_bpl_pool_close'/>
    <var-decl name='call_bpl_pool_get_stats' type-id='82461203' mangled-name='call_bpl_pool_get_stats' visibility='default' elf-symbol-id='call_bpl_pool_get_stats'/>
    <var-decl name='call_bpl_pool_open' type-id='71928d9d' mangled-name='call_bpl_pool_open' visibility='default' elf-symbol-id='call_bpl_pool_open'/>
    <var-decl name='call_bpl_pool_trim' type-id='9af6b23b' mangled-name='call_bpl_pool_trim' visibility='default' elf-symbol-id='call_bpl_pool_trim'/>
    <var-decl name='call_bpl_pspace_close' type-id='dad51c3c' mangled-name='call_bpl_pspace_close' visibility='default' elf-symbol-id='call_bpl_pspace_close'/>
    <var-decl name='call_bpl_pspace_export' type-id='33346b5a' mangled-name='call_bpl_pspace_export' visibility='default' elf-symbol-id='call_bpl_pspace_export'/>
    <var-decl name='call_bpl_pspace_flush' type-id='dad51c3c' mangled-name='call_bpl_pspace_flush' visibility='default' elf-symbol-id='call_bpl_pspace_flush'/>
    <var-decl name='call_bpl_pspace_open' type-id='33cd4dff' mangled-name='call_bpl_pspace_open' visibility='default' elf-symbol-id='call_bpl_pspace_open'/>
    <var-decl name='call_bpl_pspace_sync' type-id='dad51c3c' mangled-name='call_bpl_pspace_sync' visibility='default' elf-symbol-id='call_bpl_pspace_sync'/>
    <var-decl name='call_bpl_ptxn_abort' type-id='914e95fb' mangled-name='call_bpl_ptxn_abort' visibility='default' elf-symbol-id='call_bpl_ptxn_abort'/>
    <var-decl name='call_bpl_ptxn_allocate' type-id='3c1b503f' mangled-name='call_bpl_ptxn_allocate' visibility='default' elf-symbol-id='call_bpl_ptxn_allocate'/>
    <var-decl name='call_bpl_ptxn_allocate_in' type-id='9dc213c5' mangled-name='call_bpl_ptxn_allocate_in' visibility='default' elf-symbol-id='call_bpl_ptxn_allocate_in'/>
    <var-decl name='call_bpl_ptxn_apply_creation' type-id='9ceb1da0' mangled-name='call_bpl_ptxn_apply_creation' visibility='default' elf-symbol-id='call_bpl_ptxn_apply_creation'/>
    <var-decl name='call_bpl_ptxn_begin' type-id='6b2f3f8b' mangled-name='call_bpl_ptxn_begin' visibility='default' elf-symbol-id='call_bpl_ptxn_begin'/>
    <var-decl name='call_bpl_ptxn_commit' type-id='899199fb' mangled-name='call_bpl_ptxn_commit' visibility='default' elf-symbol-id='call_bpl_ptxn_commit'/>
    <var-decl name='call_bpl_ptxn_delete' type-id='899199fa' mangled-name='call_bpl_ptxn_delete' visibility='default' elf-symbol-id='call_bpl_ptxn_delete'/>
    <var-decl name='call_bpl_ptxn_get' type-id='04731f61' mangled-name='call_bpl_ptxn_get' visibility='default' elf-symbol-id='call_bpl_ptxn_get'/>
    <var-decl name='call_bpl_ptxn_map_spaces' type-id='1c3d2ee1' mangled-name='call_bpl_ptxn_map_spaces' visibility='default' elf-symbol-id='call_bpl_ptxn_map_spaces'/>
    <var-decl name='call_bpl_ptxn_put' type-id='62081fee' mangled-name='call_bpl_ptxn_put' visibility='default' elf-symbol-id='call_bpl_ptxn_put'/>
    <var-decl name='call_bpl_ptxn_read' type-id='5384624e' mangled-name='call_bpl_ptxn_read' visibility='default' elf-symbol-id='call_bpl_ptxn_read'/>
    <var-decl name='call_bpl_ptxn_space' type-id='c402cca2' mangled-name='call_bpl_ptxn_space' visibility='default' elf-symbol-id='call_bpl_ptxn_space'/>
    <var-decl name='call_bpl_ptxn_space_count' type-id='7d21f3ff' mangled-name='call_bpl_ptxn_space_count' visibility='default' elf-symbol-id='call_bpl_ptxn_space_count'/>
    <var-decl name='call_bpl_ptxn_update' type-id='3a9c0fe0' mangled-name='call_bpl_ptxn_update' visibility='default' elf-symbol-id='call_bpl_ptxn_update'/>
    <var-decl name='call_bpl_queue_cancel' type-id='7a6cc0e7' mangled-name='call_bpl_queue_cancel' visibility='default' elf-symbol-id='call_bpl_queue_cancel'/>
    <var-decl name='call_bpl_queue_close' type-id='8bcd7404' mangled-name='call_bpl_queue_close' visibility='default' elf-symbol-id='call_bpl_queue_close'/>
    <var-decl name='call_bpl_queue_collect' type-id='30536d70' mangled-name='call_bpl_queue_collect' visibility='default' elf-symbol-id='call_bpl_queue_collect'/>
    <var-decl name='call_bpl_queue_eventfd' type-id='587abeb4' mangled-name='call_bpl_queue_eventfd' visibility='default' elf-symbol-id='call_bpl_queue_eventfd'/>
    <var-decl name='call_bpl_queue_flush' type-id='be77b5c5' mangled-name='call_bpl_queue_flush' visibility='default' elf-symbol-id='call_bpl_queue_flush'/>
    <var-decl name='call_bpl_queue_open' type-id='841f6ca3' mangled-name='call_bpl_queue_open' visibility='default' elf-symbol-id='call_bpl_queue_open'/>
    <var-decl name='call_bpl_queue_open_file' type-id='8f52154d' mangled-name='call_bpl_queue_open_file' visibility='default' elf-symbol-id='call_bpl_queue_open_file'/>
    <var-decl name='call_bpl_queue_pending' type-id='d6b3e5c1' mangled-name='call_bpl_queue_pending' visibility='default' elf-symbol-id='call_bpl_queue_pending'/>
    <var-decl name='call_bpl_queue_prefetch' type-id='7e03df6b' mangled-name='call_bpl_queue_prefetch' visibility='default' elf-symbol-id='call_bpl_queue_prefetch'/>
    <var-decl name='call_bpl_queue_read_file' type-id='58a9e75c' mangled-name='call_bpl_queue_read_file' visibility='default' elf-symbol-id='call_bpl_queue_read_file'/>
    <var-decl name='call_bpl_queue_read_object' type-id='2ed84b18' mangled-name='call_bpl_queue_read_object' visibility='default' elf-symbol-id='call_bpl_queue_read_object'/>
    <var-decl name='call_bpl_queue_wait_durable' type-id='b7e9defd' mangled-name='call_bpl_queue_wait_durable' visibility='default' elf-symbol-id='call_bpl_queue_wait_durable'/>
    <var-decl name='call_bpl_realloc' type-id='a98ededd' mangled-name='call_bpl_realloc' visibility='default' elf-symbol-id='call_bpl_realloc'/>
    <var-decl name='call_bpl_status_name' type-id='36b5e028' mangled-name='call_bpl_status_name' visibility='default' elf-symbol-id='call_bpl_status_name'/>
    <var-decl name='call_bpl_store_backup' type-id='822f4501' mangled-name='call_bpl_store_backup' visibility='default' elf-symbol-id='call_bpl_store_backup'/>
    <var-decl name='call_bpl_store_check' type-id='e328dedf' mangled-name='call_bpl_store_check' visibility='default' elf-symbol-id='call_bpl_store_check'/>
    <var-decl name='call_bpl_store_checkpoint' type-id='7c7dc14f' mangled-name='call_bpl_store_checkpoint' visibility='default' elf-symbol-id='call_bpl_store_checkpoint'/>
    <var-decl name='call_bpl_store_close' type-id='7c7dc14f' mangled-name='call_bpl_store_close' visibility='default' elf-symbol-id='call_bpl_store_close'/>
    <var-decl name='call_bpl_store_compact' type-id='7c7dc14f' mangled-name='call_bpl_store_compact' visibility='default' elf-symbol-id='call_bpl_store_compact'/>
    <var-decl name='call_bpl_store_drop_partition' type-id='51a8ecb6' mangled-name='call_bpl_store_drop_partition' visibility='default' elf-symbol-id='call_bpl_store_drop_partition'/>
    <var-decl name='call_bpl_store_durable_sequence' type-id='8721266e' mangled-name='call_bpl_store_durable_sequence' visibility='default' elf-symbol-id='call_bpl_store_durable_sequence'/>
    <var-decl name='call_bpl_store_export' type-id='c613e67e' mangled-name='call_bpl_store_export' visibility='default' elf-symbol-id='call_bpl_store_export'/>
    <var-decl name='call_bpl_store_import' type-id='e5262bd2' mangled-name='call_bpl_store_import' visibility='default' elf-symbol-id='call_bpl_store_import'/>
    <var-decl name='call_bpl_store_list_partitions' type-id='efc2fe46' mangled-name='call_bpl_store_list_partitions' visibility='default' elf-symbol-id='call_bpl_store_list_partitions'/>
    <var-decl name='call_bpl_store_maintain' type-id='92d70389' mangled-name='call_bpl_store_maintain' visibility='default' elf-symbol-id='call_bpl_store_maintain'/>
    <var-decl name='call_bpl_store_open' type-id='fff0082d' mangled-name='call_bpl_store_open' visibility='default' elf-symbol-id='call_bpl_store_open'/>
    <var-decl name='call_bpl_store_salvage' type-id='d51145bd' mangled-name='call_bpl_store_salvage' visibility='default' elf-symbol-id='call_bpl_store_salvage'/>
    <var-decl name='call_bpl_store_site' type-id='5a27bf59' mangled-name='call_bpl_store_site' visibility='default' elf-symbol-id='call_bpl_store_site'/>
    <var-decl name='call_bpl_store_stats' type-id='28b9a26b' mangled-name='call_bpl_store_stats' visibility='default' elf-symbol-id='call_bpl_store_stats'/>
    <var-decl name='call_bpl_store_sut' type-id='2cee63da' mangled-name='call_bpl_store_sut' visibility='default' elf-symbol-id='call_bpl_store_sut'/>
    <var-decl name='call_bpl_store_sync' type-id='7c7dc14f' mangled-name='call_bpl_store_sync' visibility='default' elf-symbol-id='call_bpl_store_sync'/>
    <var-decl name='call_bpl_store_take_new_site' type-id='5a27bf59' mangled-name='call_bpl_store_take_new_site' visibility='default' elf-symbol-id='call_bpl_store_take_new_site'/>
    <var-decl name='call_bpl_store_tier_stats' type-id='d722cc84' mangled-name='call_bpl_store_tier_stats' visibility='default' elf-symbol-id='call_bpl_store_tier_stats'/>
    <var-decl name='call_bpl_store_wait_durable' type-id='25fb6b05' mangled-name='call_bpl_store_wait_durable' visibility='default' elf-symbol-id='call_bpl_store_wait_durable'/>
    <var-decl name='call_bpl_sut_adjust' type-id='4ffdf10b' mangled-name='call_bpl_sut_adjust' visibility='default' elf-symbol-id='call_bpl_sut_adjust'/>
    <var-decl name='call_bpl_sut_adopt' type-id='58036bc6' mangled-name='call_bpl_sut_adopt' visibility='default' elf-symbol-id='call_bpl_sut_adopt'/>
    <var-decl name='call_bpl_sut_allocate' type-id='af9591a1' mangled-name='call_bpl_sut_allocate' visibility='default' elf-symbol-id='call_bpl_sut_allocate'/>
    <var-decl name='call_bpl_sut_checkpoint' type-id='cfd4cab4' mangled-name='call_bpl_sut_checkpoint' visibility='default' elf-symbol-id='call_bpl_sut_checkpoint'/>
    <var-decl name='call_bpl_sut_checksum' type-id='8a1f8316' mangled-name='call_bpl_sut_checksum' visibility='default' elf-symbol-id='call_bpl_sut_checksum'/>
    <var-decl name='call_bpl_sut_close' type-id='cbf361d9' mangled-name='call_bpl_sut_close' visibility='default' elf-symbol-id='call_bpl_sut_close'/>
    <var-decl name='call_bpl_sut_get_stats' type-id='ff4b14db' mangled-name='call_bpl_sut_get_stats' visibility='default' elf-symbol-id='call_bpl_sut_get_stats'/>
    <var-decl name='call_bpl_sut_info' type-id='7b60c62d' mangled-name='call_bpl_sut_info' visibility='default' elf-symbol-id='call_bpl_sut_info'/>
    <var-decl name='call_bpl_sut_list' type-id='fb3c72c3' mangled-name='call_bpl_sut_list' visibility='default' elf-symbol-id='call_bpl_sut_list'/>
    <var-decl name='call_bpl_sut_open' type-id='f0971285' mangled-name='call_bpl_sut_open' visibility='default' elf-symbol-id='call_bpl_sut_open'/>
    <var-decl name='call_bpl_sut_read' type-id='7985ba5c' mangled-name='call_bpl_sut_read' visibility='default' elf-symbol-id='call_bpl_sut_read'/>
    <var-decl name='call_bpl_sut_release' type-id='62c78cce' mangled-name='call_bpl_sut_release' visibility='default' elf-symbol-id='call_bpl_sut_release'/>
    <var-decl name='call_bpl_sut_reserve' type-id='62c78cce' mangled-name='call_bpl_sut_reserve' visibility='default' elf-symbol-id='call_bpl_sut_reserve'/>
    <var-decl name='call_bpl_sut_root_record' type-id='b0e38027' mangled-name='call_bpl_sut_root_record' visibility='default' elf-symbol-id='call_bpl_sut_root_record'/>
    <var-decl name='call_bpl_sut_sync' type-id='3ea19b94' mangled-name='call_bpl_sut_sync' visibility='default' elf-symbol-id='call_bpl_sut_sync'/>
    <var-decl name='call_bpl_sut_trim' type-id='822344ec' mangled-name='call_bpl_sut_trim' visibility='default' elf-symbol-id='call_bpl_sut_trim'/>
    <var-decl name='call_bpl_sut_victims' type-id='13b14005' mangled-name='call_bpl_sut_victims' visibility='default' elf-symbol-id='call_bpl_sut_victims'/>
    <var-decl name='call_bpl_sut_write' type-id='80d07b16' mangled-name='call_bpl_sut_write' visibility='default' elf-symbol-id='call_bpl_sut_write'/>
    <var-decl name='call_bpl_sut_zero_ahead' type-id='62c78cce' mangled-name='call_bpl_sut_zero_ahead' visibility='default' elf-symbol-id='call_bpl_sut_zero_ahead'/>
    <var-decl name='call_bpl_txn_abort' type-id='6dcb4643' mangled-name='call_bpl_txn_abort' visibility='default' elf-symbol-id='call_bpl_txn_abort'/>
    <var-decl name='call_bpl_txn_allocate' type-id='5e3ac66d' mangled-name='call_bpl_txn_allocate' visibility='default' elf-symbol-id='call_bpl_txn_allocate'/>
    <var-decl name='call_bpl_txn_begin' type-id='ae22f945' mangled-name='call_bpl_txn_begin' visibility='default' elf-symbol-id='call_bpl_txn_begin'/>
    <var-decl name='call_bpl_txn_commit' type-id='458fa5bb' mangled-name='call_bpl_txn_commit' visibility='default' elf-symbol-id='call_bpl_txn_commit'/>
    <var-decl name='call_bpl_txn_commit_many' type-id='7683be52' mangled-name='call_bpl_txn_commit_many' visibility='default' elf-symbol-id='call_bpl_txn_commit_many'/>
    <var-decl name='call_bpl_txn_delete' type-id='ac33e449' mangled-name='call_bpl_txn_delete' visibility='default' elf-symbol-id='call_bpl_txn_delete'/>
    <var-decl name='call_bpl_txn_delete_file' type-id='c50db44e' mangled-name='call_bpl_txn_delete_file' visibility='default' elf-symbol-id='call_bpl_txn_delete_file'/>
    <var-decl name='call_bpl_txn_delete_range' type-id='7a5936fa' mangled-name='call_bpl_txn_delete_range' visibility='default' elf-symbol-id='call_bpl_txn_delete_range'/>
    <var-decl name='call_bpl_txn_drop_space' type-id='1ff5147b' mangled-name='call_bpl_txn_drop_space' visibility='default' elf-symbol-id='call_bpl_txn_drop_space'/>
    <var-decl name='call_bpl_txn_link_file' type-id='0001b762' mangled-name='call_bpl_txn_link_file' visibility='default' elf-symbol-id='call_bpl_txn_link_file'/>
    <var-decl name='call_bpl_txn_open_space' type-id='4f245a98' mangled-name='call_bpl_txn_open_space' visibility='default' elf-symbol-id='call_bpl_txn_open_space'/>
    <var-decl name='call_bpl_txn_publish_file' type-id='0dd28e23' mangled-name='call_bpl_txn_publish_file' visibility='default' elf-symbol-id='call_bpl_txn_publish_file'/>
    <var-decl name='call_bpl_txn_put' type-id='018808f7' mangled-name='call_bpl_txn_put' visibility='default' elf-symbol-id='call_bpl_txn_put'/>
    <var-decl name='call_bpl_txn_put_in_place' type-id='aa893731' mangled-name='call_bpl_txn_put_in_place' visibility='default' elf-symbol-id='call_bpl_txn_put_in_place'/>
    <var-decl name='call_bpl_txn_rename_file' type-id='0001b762' mangled-name='call_bpl_txn_rename_file' visibility='default' elf-symbol-id='call_bpl_txn_rename_file'/>
    <var-decl name='call_bpl_txn_reserve_before' type-id='ac33e449' mangled-name='call_bpl_txn_reserve_before' visibility='default' elf-symbol-id='call_bpl_txn_reserve_before'/>
    <var-decl name='call_bpl_txn_view' type-id='bb2c6c17' mangled-name='call_bpl_txn_view' visibility='default' elf-symbol-id='call_bpl_txn_view'/>
    <var-decl name='call_bpl_usable_size' type-id='caa804f2' mangled-name='call_bpl_usable_size' visibility='default' elf-symbol-id='call_bpl_usable_size'/>
    <var-decl name='call_bpl_version' type-id='e5f872ed' mangled-name='call_bpl_version' visibility='default' elf-symbol-id='call_bpl_version'/>
    <var-decl name='call_bpl_version_number' type-id='0838a534' mangled-name='call_bpl_version_number' visibility='default' elf-symbol-id='call_bpl_version_number'/>
    <var-decl name='call_bpl_view_close' type-id='ab27ce32' mangled-name='call_bpl_view_close' visibility='default' elf-symbol-id='call_bpl_view_close'/>
    <var-decl name='call_bpl_view_find_pspace' type-id='37bc3f51' mangled-name='call_bpl_view_find_pspace' visibility='default' elf-symbol-id='call_bpl_view_find_pspace'/>
    <var-decl name='call_bpl_view_find_space' type-id='0e3daf93' mangled-name='call_bpl_view_find_space' visibility='default' elf-symbol-id='call_bpl_view_find_space'/>
    <var-decl name='call_bpl_view_get' type-id='ce136b53' mangled-name='call_bpl_view_get' visibility='default' elf-symbol-id='call_bpl_view_get'/>
    <var-decl name='call_bpl_view_get_many' type-id='72ff0962' mangled-name='call_bpl_view_get_many' visibility='default' elf-symbol-id='call_bpl_view_get_many'/>
    <var-decl name='call_bpl_view_list' type-id='8314bfba' mangled-name='call_bpl_view_list' visibility='default' elf-symbol-id='call_bpl_view_list'/>
    <var-decl name='call_bpl_view_list_files' type-id='a05a43ca' mangled-name='call_bpl_view_list_files' visibility='default' elf-symbol-id='call_bpl_view_list_files'/>
    <var-decl name='call_bpl_view_list_spaces' type-id='08f367e1' mangled-name='call_bpl_view_list_spaces' visibility='default' elf-symbol-id='call_bpl_view_list_spaces'/>
    <var-decl name='call_bpl_view_next_seid' type-id='d3f9aeb4' mangled-name='call_bpl_view_next_seid' visibility='default' elf-symbol-id='call_bpl_view_next_seid'/>
    <var-decl name='call_bpl_view_open' type-id='76e1f94c' mangled-name='call_bpl_view_open' visibility='default' elf-symbol-id='call_bpl_view_open'/>
    <var-decl name='call_bpl_view_pin' type-id='ce136b53' mangled-name='call_bpl_view_pin' visibility='default' elf-symbol-id='call_bpl_view_pin'/>
    <var-decl name='call_bpl_view_prefetch' type-id='5ab2c96d' mangled-name='call_bpl_view_prefetch' visibility='default' elf-symbol-id='call_bpl_view_prefetch'/>
    <var-decl name='call_bpl_view_read' type-id='34f4b168' mangled-name='call_bpl_view_read' visibility='default' elf-symbol-id='call_bpl_view_read'/>
    <var-decl name='call_bpl_view_sequence' type-id='6cd7ae51' mangled-name='call_bpl_view_sequence' visibility='default' elf-symbol-id='call_bpl_view_sequence'/>
    <var-decl name='call_bpl_view_set_scanning' type-id='e0506727' mangled-name='call_bpl_view_set_scanning' visibility='default' elf-symbol-id='call_bpl_view_set_scanning'/>
    <var-decl name='call_bpl_view_size' type-id='a8006bc6' mangled-name='call_bpl_view_size' visibility='default' elf-symbol-id='call_bpl_view_size'/>
    <var-decl name='call_bpl_view_stat_file' type-id='4080d83f' mangled-name='call_bpl_view_stat_file' visibility='default' elf-symbol-id='call_bpl_view_stat_file'/>
    <var-decl name='call_bpl_view_unpin_all' type-id='ab27ce32' mangled-name='call_bpl_view_unpin_all' visibility='default' elf-symbol-id='call_bpl_view_unpin_all'/>
    <var-decl name='type_bpl_buffer' type-id='f6b2bbe3' mangled-name='type_bpl_buffer' visibility='default' elf-symbol-id='type_bpl_buffer'/>
    <var-decl name='type_bpl_cache' type-id='8cbf37af' mangled-name='type_bpl_cache' visibility='default' elf-symbol-id='type_bpl_cache'/>
    <var-decl name='type_bpl_file' type-id='1c45627b' mangled-name='type_bpl_file' visibility='default' elf-symbol-id='type_bpl_file'/>
    <var-decl name='type_bpl_file_writer' type-id='0c075f1d' mangled-name='type_bpl_file_writer' visibility='default' elf-symbol-id='type_bpl_file_writer'/>
    <var-decl name='type_bpl_partition' type-id='5b9cd00f' mangled-name='type_bpl_partition' visibility='default' elf-symbol-id='type_bpl_partition'/>
    <var-decl name='type_bpl_pool' type-id='2fb231ff' mangled-name='type_bpl_pool' visibility='default' elf-symbol-id='type_bpl_pool'/>
    <var-decl name='type_bpl_pspace' type-id='54bf21ff' mangled-name='type_bpl_pspace' visibility='default' elf-symbol-id='type_bpl_pspace'/>
    <var-decl name='type_bpl_ptxn' type-id='840df2d3' mangled-name='type_bpl_ptxn' visibility='default' elf-symbol-id='type_bpl_ptxn'/>
    <var-decl name='type_bpl_queue' type-id='2943de2e' mangled-name='type_bpl_queue' visibility='default' elf-symbol-id='type_bpl_queue'/>
    <var-decl name='type_bpl_store' type-id='f992583c' mangled-name='type_bpl_store' visibility='default' elf-symbol-id='type_bpl_store'/>
    <var-decl name='type_bpl_sut' type-id='d3d907a9' mangled-name='type_bpl_sut' visibility='default' elf-symbol-id='type_bpl_sut'/>
    <var-decl name='type_bpl_txn' type-id='698d5daf' mangled-name='type_bpl_txn' visibility='default' elf-symbol-id='type_bpl_txn'/>
    <var-decl name='type_bpl_view' type-id='983571a4' mangled-name='type_bpl_view' visibility='default' elf-symbol-id='type_bpl_view'/>
    <var-decl name='type_bpl_status' type-id='c485d322' mangled-name='type_bpl_status' visibility='default' elf-symbol-id='type_bpl_status'/>
    <var-decl name='type_bpl_file_info' type-id='6882ee9a' mangled-name='type_bpl_file_info' visibility='default' elf-symbol-id='type_bpl_file_info'/>
    <var-decl name='type_bpl_file_range' type-id='d8acf9fd' mangled-name='type_bpl_file_range' visibility='default' elf-symbol-id='type_bpl_file_range'/>
    <var-decl name='type_bpl_file_extent' type-id='1997a7f6' mangled-name='type_bpl_file_extent' visibility='default' elf-symbol-id='type_bpl_file_extent'/>
    <var-decl name='type_bpl_file_options' type-id='7f34fcd9' mangled-name='type_bpl_file_options' visibility='default' elf-symbol-id='type_bpl_file_options'/>
    <var-decl name='type_bpl_pool_options' type-id='f32ff235' mangled-name='type_bpl_pool_options' visibility='default' elf-symbol-id='type_bpl_pool_options'/>
    <var-decl name='type_bpl_pool_stats' type-id='a10e04ab' mangled-name='type_bpl_pool_stats' visibility='default' elf-symbol-id='type_bpl_pool_stats'/>
    <var-decl name='type_bpl_pspace_options' type-id='76eae235' mangled-name='type_bpl_pspace_options' visibility='default' elf-symbol-id='type_bpl_pspace_options'/>
    <var-decl name='type_bpl_space' type-id='e90cef83' mangled-name='type_bpl_space' visibility='default' elf-symbol-id='type_bpl_space'/>
    <var-decl name='type_bpl_oid' type-id='d7f310c0' mangled-name='type_bpl_oid' visibility='default' elf-symbol-id='type_bpl_oid'/>
    <var-decl name='type_bpl_slice' type-id='ab4a9747' mangled-name='type_bpl_slice' visibility='default' elf-symbol-id='type_bpl_slice'/>
    <var-decl name='type_bpl_uuid' type-id='d646e966' mangled-name='type_bpl_uuid' visibility='default' elf-symbol-id='type_bpl_uuid'/>
    <var-decl name='type_bpl_seid' type-id='a8f93bff' mangled-name='type_bpl_seid' visibility='default' elf-symbol-id='type_bpl_seid'/>
    <var-decl name='type_bpl_space_info' type-id='3f1343d2' mangled-name='type_bpl_space_info' visibility='default' elf-symbol-id='type_bpl_space_info'/>
    <var-decl name='type_bpl_completion' type-id='2e7c2f27' mangled-name='type_bpl_completion' visibility='default' elf-symbol-id='type_bpl_completion'/>
    <var-decl name='type_bpl_store_options' type-id='8b7aba50' mangled-name='type_bpl_store_options' visibility='default' elf-symbol-id='type_bpl_store_options'/>
    <var-decl name='type_bpl_stats' type-id='eccee432' mangled-name='type_bpl_stats' visibility='default' elf-symbol-id='type_bpl_stats'/>
    <var-decl name='type_bpl_tier_stats' type-id='fc651569' mangled-name='type_bpl_tier_stats' visibility='default' elf-symbol-id='type_bpl_tier_stats'/>
    <var-decl name='type_bpl_sut_options' type-id='d9365a0b' mangled-name='type_bpl_sut_options' visibility='default' elf-symbol-id='type_bpl_sut_options'/>
    <var-decl name='type_bpl_segment' type-id='d75ae60b' mangled-name='type_bpl_segment' visibility='default' elf-symbol-id='type_bpl_segment'/>
    <var-decl name='type_bpl_sut_request' type-id='ca50df06' mangled-name='type_bpl_sut_request' visibility='default' elf-symbol-id='type_bpl_sut_request'/>
    <var-decl name='type_bpl_segment_info' type-id='d0ea4ea7' mangled-name='type_bpl_segment_info' visibility='default' elf-symbol-id='type_bpl_segment_info'/>
    <var-decl name='type_bpl_sut_change' type-id='d960c57b' mangled-name='type_bpl_sut_change' visibility='default' elf-symbol-id='type_bpl_sut_change'/>
    <var-decl name='type_bpl_sut_stats' type-id='2cbd37d1' mangled-name='type_bpl_sut_stats' visibility='default' elf-symbol-id='type_bpl_sut_stats'/>
    <var-decl name='type_bpl_damage' type-id='a67a9f8f' mangled-name='type_bpl_damage' visibility='default' elf-symbol-id='type_bpl_damage'/>
    <var-decl name='type_bpl_observer' type-id='aaf152da' mangled-name='type_bpl_observer' visibility='default' elf-symbol-id='type_bpl_observer'/>
    <var-decl name='type_bpl_totals' type-id='e6e5e4f6' mangled-name='type_bpl_totals' visibility='default' elf-symbol-id='type_bpl_totals'/>
    <var-decl name='constant_BPL_FILE_NAME_BYTES' type-id='c2364107' mangled-name='constant_BPL_FILE_NAME_BYTES' visibility='default' elf-symbol-id='constant_BPL_FILE_NAME_BYTES'/>
    <var-decl name='constant_BPL_PLACE_SPLIT' type-id='5980b2a3' mangled-name='constant_BPL_PLACE_SPLIT' visibility='default' elf-symbol-id='constant_BPL_PLACE_SPLIT'/>
    <var-decl name='constant_BPL_PLACE_HOT' type-id='3b3d3854' mangled-name='constant_BPL_PLACE_HOT' visibility='default' elf-symbol-id='constant_BPL_PLACE_HOT'/>
    <var-decl name='constant_BPL_PLACE_COLD' type-id='bbc883af' mangled-name='constant_BPL_PLACE_COLD' visibility='default' elf-symbol-id='constant_BPL_PLACE_COLD'/>
    <var-decl name='constant_BPL_DURABLE' type-id='43a6c124' mangled-name='constant_BPL_DURABLE' visibility='default' elf-symbol-id='constant_BPL_DURABLE'/>
    <var-decl name='constant_BPL_CREATE' type-id='25e22d79' mangled-name='constant_BPL_CREATE' visibility='default' elf-symbol-id='constant_BPL_CREATE'/>
    <var-decl name='constant_BPL_READ_ONLY' type-id='916f6464' mangled-name='constant_BPL_READ_ONLY' visibility='default' elf-symbol-id='constant_BPL_READ_ONLY'/>
    <var-decl name='constant_BPL_LAZY' type-id='259b619b' mangled-name='constant_BPL_LAZY' visibility='default' elf-symbol-id='constant_BPL_LAZY'/>
    <var-decl name='constant_BPL_BUFFER_UNINIT' type-id='03ebf32d' mangled-name='constant_BPL_BUFFER_UNINIT' visibility='default' elf-symbol-id='constant_BPL_BUFFER_UNINIT'/>
    <var-decl name='constant_BPL_ADD_COLD_TIER' type-id='f287b65c' mangled-name='constant_BPL_ADD_COLD_TIER' visibility='default' elf-symbol-id='constant_BPL_ADD_COLD_TIER'/>
    <var-decl name='constant_BPL_WAIT' type-id='390c7e24' mangled-name='constant_BPL_WAIT' visibility='default' elf-symbol-id='constant_BPL_WAIT'/>
    <var-decl name='constant_BPL_QUEUE_MAX_DEPTH' type-id='e5ba9ec7' mangled-name='constant_BPL_QUEUE_MAX_DEPTH' visibility='default' elf-symbol-id='constant_BPL_QUEUE_MAX_DEPTH'/>
    <var-decl name='constant_BPL_LOG_INFO' type-id='4e5bd85e' mangled-name='constant_BPL_LOG_INFO' visibility='default' elf-symbol-id='constant_BPL_LOG_INFO'/>
    <var-decl name='constant_BPL_LOG_WARNING' type-id='03292dd2' mangled-name='constant_BPL_LOG_WARNING' visibility='default' elf-symbol-id='constant_BPL_LOG_WARNING'/>
    <var-decl name='constant_BPL_PLACE_BY_HEAT' type-id='48e4ef4f' mangled-name='constant_BPL_PLACE_BY_HEAT' visibility='default' elf-symbol-id='constant_BPL_PLACE_BY_HEAT'/>
    <var-decl name='constant_BPL_PLACE_PINNED' type-id='2c4c7aaf' mangled-name='constant_BPL_PLACE_PINNED' visibility='default' elf-symbol-id='constant_BPL_PLACE_PINNED'/>
    <var-decl name='constant_BPL_ROOT' type-id='f7e0b971' mangled-name='constant_BPL_ROOT' visibility='default' elf-symbol-id='constant_BPL_ROOT'/>
    <var-decl name='constant_BPL_SUT_BLOCK_BYTES' type-id='013cc7f9' mangled-name='constant_BPL_SUT_BLOCK_BYTES' visibility='default' elf-symbol-id='constant_BPL_SUT_BLOCK_BYTES'/>
    <var-decl name='constant_BPL_SUT_MAX_ROOT_RECORD_BYTES' type-id='c9fa8985' mangled-name='constant_BPL_SUT_MAX_ROOT_RECORD_BYTES' visibility='default' elf-symbol-id='constant_BPL_SUT_MAX_ROOT_RECORD_BYTES'/>
    <var-decl name='constant_BPL_SUT_HOT' type-id='136d8823' mangled-name='constant_BPL_SUT_HOT' visibility='default' elf-symbol-id='constant_BPL_SUT_HOT'/>
    <var-decl name='constant_BPL_SUT_COLD' type-id='e25928ba' mangled-name='constant_BPL_SUT_COLD' visibility='default' elf-symbol-id='constant_BPL_SUT_COLD'/>
    <var-decl name='constant_BPL_SUT_COST_BENEFIT' type-id='566d4c4d' mangled-name='constant_BPL_SUT_COST_BENEFIT' visibility='default' elf-symbol-id='constant_BPL_SUT_COST_BENEFIT'/>
    <var-decl name='constant_BPL_SUT_EMPTIEST' type-id='53913c8b' mangled-name='constant_BPL_SUT_EMPTIEST' visibility='default' elf-symbol-id='constant_BPL_SUT_EMPTIEST'/>
    <var-decl name='constant_BPL_OK' type-id='cd34375b' mangled-name='constant_BPL_OK' visibility='default' elf-symbol-id='constant_BPL_OK'/>
    <var-decl name='constant_BPL_NOT_FOUND' type-id='51984315' mangled-name='constant_BPL_NOT_FOUND' visibility='default' elf-symbol-id='constant_BPL_NOT_FOUND'/>
    <var-decl name='constant_BPL_EXISTS' type-id='17b30f91' mangled-name='constant_BPL_EXISTS' visibility='default' elf-symbol-id='constant_BPL_EXISTS'/>
    <var-decl name='constant_BPL_INVALID' type-id='49ef4adc' mangled-name='constant_BPL_INVALID' visibility='default' elf-symbol-id='constant_BPL_INVALID'/>
    <var-decl name='constant_BPL_BUSY' type-id='b043dc9c' mangled-name='constant_BPL_BUSY' visibility='default' elf-symbol-id='constant_BPL_BUSY'/>
    <var-decl name='constant_BPL_NO_MEMORY' type-id='199092ac' mangled-name='constant_BPL_NO_MEMORY' visibility='default' elf-symbol-id='constant_BPL_NO_MEMORY'/>
    <var-decl name='constant_BPL_NO_SPACE' type-id='614a19ff' mangled-name='constant_BPL_NO_SPACE' visibility='default' elf-symbol-id='constant_BPL_NO_SPACE'/>
    <var-decl name='constant_BPL_LIMIT' type-id='020a0238' mangled-name='constant_BPL_LIMIT' visibility='default' elf-symbol-id='constant_BPL_LIMIT'/>
    <var-decl name='constant_BPL_IO' type-id='f125657d' mangled-name='constant_BPL_IO' visibility='default' elf-symbol-id='constant_BPL_IO'/>
    <var-decl name='constant_BPL_CORRUPT' type-id='72dfffc6' mangled-name='constant_BPL_CORRUPT' visibility='default' elf-symbol-id='constant_BPL_CORRUPT'/>
    <var-decl name='constant_BPL_WRONG_DRIVE' type-id='db62e69d' mangled-name='constant_BPL_WRONG_DRIVE' visibility='default' elf-symbol-id='constant_BPL_WRONG_DRIVE'/>
    <var-decl name='constant_BPL_IN_DOUBT' type-id='f298061b' mangled-name='constant_BPL_IN_DOUBT' visibility='default' elf-symbol-id='constant_BPL_IN_DOUBT'/>
    <var-decl name='constant_BPL_FAILED' type-id='c1f306e8' mangled-name='constant_BPL_FAILED' visibility='default' elf-symbol-id='constant_BPL_FAILED'/>
    <var-decl name='constant_BPL_CANCELLED' type-id='659d5cc8' mangled-name='constant_BPL_CANCELLED' visibility='default' elf-symbol-id='constant_BPL_CANCELLED'/>
    <function-type size-in-bits='64' id='e1f36e53'>
      <parameter type-id='698d5dae'/>
      <return type-id='983571a3'/>
    </function-type>
    <function-type size-in-bits='64' id='403dbc71'>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='cacf0f16'>
      <parameter type-id='19650e8d'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='9a08b7de'>
      <parameter type-id='1c45627a'/>
      <parameter type-id='26a90f95'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='c4e2d86a'>
      <parameter type-id='1c45627a'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='1997a7f5'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='b948f5da'>
      <parameter type-id='1c45627a'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='0616d6ca'>
      <parameter type-id='d8acf9fc'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='b2d7a032'>
      <parameter type-id='0c075f1c'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='d3ff3782'>
      <parameter type-id='0c075f1c'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='e47c1392'>
      <parameter type-id='5b9cd00e'/>
      <parameter type-id='2521baab'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='1618dd41'>
      <parameter type-id='5b9cd00e'/>
      <parameter type-id='4eb90994'/>
      <parameter type-id='61b7138a'/>
      <parameter type-id='61b7138a'/>
      <parameter type-id='8f92235e'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='54136541'>
      <parameter type-id='5b9cd00e'/>
      <parameter type-id='80f4b756'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='ebb7fb7b'>
      <parameter type-id='5b9cd00e'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='e1ddae7a'/>
      <parameter type-id='3ce240bc'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='49396f77'>
      <parameter type-id='5b9cd00e'/>
      <parameter type-id='b98b07cc'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='4a18d109'>
      <parameter type-id='5b9cd00e'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='ad8a36cc'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='787d1bba'>
      <parameter type-id='5b9cd00e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='62df199e'/>
      <parameter type-id='259ae202'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='95188ae5'>
      <parameter type-id='2fb231fe'/>
      <parameter type-id='150464cc'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='e9c4ca3f'>
      <parameter type-id='2fb231fe'/>
      <parameter type-id='a10e04aa'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='5934c89d'>
      <parameter type-id='2fb231fe'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='235d9bd8'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='1f691134'>
      <parameter type-id='2fb231fe'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='63e171df'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='ef103bc2'>
      <parameter type-id='54bf21fe'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='e28f8f97'>
      <parameter type-id='54bf21fe'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='d9f57c68'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='606cabd8'>
      <parameter type-id='54bf21fe'/>
      <parameter type-id='62f910f1'/>
      <parameter type-id='d646e965'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='3010844d'>
      <parameter type-id='840df2d2'/>
      <parameter type-id='d214d9c6'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='90421557'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='c0d126f8'>
      <parameter type-id='840df2d2'/>
      <parameter type-id='62f910f1'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='c0d126f9'>
      <parameter type-id='840df2d2'/>
      <parameter type-id='8f92235e'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='0e85793b'>
      <parameter type-id='840df2d2'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='d7f310c0'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='7f4133cd'>
      <parameter type-id='840df2d2'/>
      <parameter type-id='62f910f1'/>
      <parameter type-id='ab4a9746'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='d955f998'>
      <parameter type-id='840df2d2'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='3f1343d1'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='040a4336'>
      <parameter type-id='840df2d2'/>
      <parameter type-id='62f910f1'/>
      <parameter type-id='8f92235e'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='f7b09201'>
      <parameter type-id='840df2d2'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='d7f310c0'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='98670c56'>
      <parameter type-id='840df2d2'/>
      <parameter type-id='62f910f1'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='8f3bb0b4'>
      <parameter type-id='840df2d2'/>
      <parameter type-id='62f910f1'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='4b35c834'>
      <parameter type-id='840df2d2'/>
      <parameter type-id='62f910f1'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='15b39321'>
      <parameter type-id='2943de2d'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='0104e9a6'>
      <parameter type-id='2943de2d'/>
      <parameter type-id='2e7c2f26'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='78c01427'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='e4f1204a'>
      <parameter type-id='2943de2d'/>
      <parameter type-id='1c45627a'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='a97cdad7'>
      <parameter type-id='2943de2d'/>
      <parameter type-id='983571a3'/>
      <parameter type-id='4eb90994'/>
      <parameter type-id='fd992970'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='18c502b6'>
      <parameter type-id='2943de2d'/>
      <parameter type-id='983571a3'/>
      <parameter type-id='4eb90994'/>
      <parameter type-id='61b7138a'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='40588c89'>
      <parameter type-id='2943de2d'/>
      <parameter type-id='983571a3'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='d1573b12'>
      <parameter type-id='2943de2d'/>
      <parameter type-id='7292109c'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='631dc8e3'>
      <parameter type-id='2943de2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='2ceeb689'>
      <parameter type-id='2943de2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='a078a31b'>
      <parameter type-id='f992583b'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='1decb387'>
      <parameter type-id='f992583b'/>
      <parameter type-id='eccee431'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='65a442c0'>
      <parameter type-id='f992583b'/>
      <parameter type-id='00a6d1a6'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='a25b4afa'>
      <parameter type-id='f992583b'/>
      <parameter type-id='fc651568'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='1190053d'>
      <parameter type-id='f992583b'/>
      <parameter type-id='d646e965'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='b79781c3'>
      <parameter type-id='f992583b'/>
      <parameter type-id='a94867b5'/>
      <parameter type-id='e6e5e4f5'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='15900eb5'>
      <parameter type-id='f992583b'/>
      <parameter type-id='13956559'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='62bf38e9'/>
      <parameter type-id='a94867b5'/>
      <parameter type-id='e6e5e4f5'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='fefcb62c'>
      <parameter type-id='f992583b'/>
      <parameter type-id='80f4b756'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='abd85eac'>
      <parameter type-id='f992583b'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a94867b5'/>
      <parameter type-id='e6e5e4f5'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='90f196e1'>
      <parameter type-id='f992583b'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='5bdba8ac'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='f1e97354'>
      <parameter type-id='f992583b'/>
      <parameter type-id='b98b07cc'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='77c0c3a1'>
      <parameter type-id='f992583b'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='b1a03ccf'>
      <parameter type-id='f992583b'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='fcd68505'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='08560275'>
      <parameter type-id='f992583b'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='90421557'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='8c9f0dea'>
      <parameter type-id='d3d907a8'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='a4c5d373'>
      <parameter type-id='d3d907a8'/>
      <parameter type-id='ab4a9746'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='bfd37957'>
      <parameter type-id='d3d907a8'/>
      <parameter type-id='3c009514'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='8141fedd'>
      <parameter type-id='d3d907a8'/>
      <parameter type-id='c69db4df'/>
      <parameter type-id='d0ea4ea6'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='1483f39c'>
      <parameter type-id='d3d907a8'/>
      <parameter type-id='8061bf54'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='b1973631'>
      <parameter type-id='d3d907a8'/>
      <parameter type-id='8061bf54'/>
      <parameter type-id='d0ea4ea6'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='ef8e6a07'>
      <parameter type-id='d3d907a8'/>
      <parameter type-id='8061bf54'/>
      <parameter type-id='d0ea4ea6'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='ee11cdcf'>
      <parameter type-id='d3d907a8'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='2cbd37d0'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='ef8cc0f2'>
      <parameter type-id='d3d907a8'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='fe5fc831'>
      <parameter type-id='d3d907a8'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='d0ea4ea6'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='cb19fbe4'>
      <parameter type-id='d3d907a8'/>
      <parameter type-id='8061bf54'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='6ce91b42'>
      <parameter type-id='d3d907a8'/>
      <parameter type-id='8061bf54'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='35e21314'>
      <parameter type-id='d3d907a8'/>
      <parameter type-id='8061bf54'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8f92235e'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='c36dab2a'>
      <parameter type-id='d3d907a8'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='49c5e788'>
      <parameter type-id='03a50b51'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='0506000f'>
      <parameter type-id='698d5dae'/>
      <parameter type-id='0c075f1c'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='8f6e6467'>
      <parameter type-id='698d5dae'/>
      <parameter type-id='4eb90994'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='b5edefd5'>
      <parameter type-id='698d5dae'/>
      <parameter type-id='4eb90994'/>
      <parameter type-id='61b7138a'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='8dec7c91'>
      <parameter type-id='698d5dae'/>
      <parameter type-id='4eb90994'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a8f93bff'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='5516e950'>
      <parameter type-id='698d5dae'/>
      <parameter type-id='4eb90994'/>
      <parameter type-id='61b7138a'/>
      <parameter type-id='61b7138a'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='d26932a5'>
      <parameter type-id='698d5dae'/>
      <parameter type-id='4eb90994'/>
      <parameter type-id='61b7138a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='63e171df'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='79bf7c43'>
      <parameter type-id='698d5dae'/>
      <parameter type-id='4eb90994'/>
      <parameter type-id='61b7138a'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='7035f816'>
      <parameter type-id='698d5dae'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='e90cef82'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='e2972867'>
      <parameter type-id='698d5dae'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='8e9baf04'>
      <parameter type-id='698d5dae'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='ce543320'>
      <parameter type-id='698d5dae'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='dabfa70a'>
      <parameter type-id='983571a3'/>
      <parameter type-id='4eb90994'/>
      <parameter type-id='a8f93bff'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='53dfb869'>
      <parameter type-id='983571a3'/>
      <parameter type-id='4eb90994'/>
      <parameter type-id='fd992970'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='59054548'>
      <parameter type-id='983571a3'/>
      <parameter type-id='4eb90994'/>
      <parameter type-id='fd992970'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='ab4a9746'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='6950a720'>
      <parameter type-id='983571a3'/>
      <parameter type-id='4eb90994'/>
      <parameter type-id='61b7138a'/>
      <parameter type-id='a8f93bff'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='534f1e2f'>
      <parameter type-id='983571a3'/>
      <parameter type-id='4eb90994'/>
      <parameter type-id='61b7138a'/>
      <parameter type-id='ab4a9746'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='69228f0c'>
      <parameter type-id='983571a3'/>
      <parameter type-id='4eb90994'/>
      <parameter type-id='61b7138a'/>
      <parameter type-id='78c01427'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='00d3817e'>
      <parameter type-id='983571a3'/>
      <parameter type-id='4eb90994'/>
      <parameter type-id='61b7138a'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='bfe2a777'>
      <parameter type-id='983571a3'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='e90cef82'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='5bd18ab5'>
      <parameter type-id='983571a3'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='e90cef82'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='ef7a3645'>
      <parameter type-id='983571a3'/>
      <parameter type-id='b57a327d'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='1aaef5b3'>
      <parameter type-id='983571a3'/>
      <parameter type-id='8f92235e'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='cf8d99e8'>
      <parameter type-id='983571a3'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='d139c3f0'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='57ce0093'>
      <parameter type-id='983571a3'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='6882ee99'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='65db39d8'>
      <parameter type-id='983571a3'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='ddbfa626'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='bc550a79'>
      <parameter type-id='76e0fe92'/>
      <parameter type-id='e98470bc'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='9afe5c79'>
      <parameter type-id='13956559'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='62bf38e9'/>
      <parameter type-id='13956559'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='62bf38e9'/>
      <parameter type-id='a94867b5'/>
      <parameter type-id='e6e5e4f5'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='26393881'>
      <parameter type-id='13956559'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='62bf38e9'/>
      <parameter type-id='f260a2c3'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='589fccc9'>
      <parameter type-id='13956559'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='faa74192'/>
      <parameter type-id='00a6d1a6'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='bafb7108'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='13956559'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='62bf38e9'/>
      <parameter type-id='a94867b5'/>
      <parameter type-id='e6e5e4f5'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='6aa58b87'>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='62f910f1'/>
      <parameter type-id='d7f310c0'/>
      <return type-id='19650e8d'/>
    </function-type>
    <function-type size-in-bits='64' id='fec2782a'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='c9d0ae91'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4eb90994'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='7ee67639'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='c4d72494'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2162f36c'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='ae2eaa42'>
      <return type-id='8f92235e'/>
    </function-type>
    <function-type size-in-bits='64' id='fdbaf693'>
      <parameter type-id='840df2d2'/>
      <return type-id='8f92235e'/>
    </function-type>
    <function-type size-in-bits='64' id='b61fa654'>
      <parameter type-id='f992583b'/>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='a10f88b6'>
      <parameter type-id='838d57d1'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='1f8dfa9e'>
      <parameter type-id='7655319d'/>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='f63c42f5'>
      <parameter type-id='dc314330'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='3f8ba7b5'>
      <parameter type-id='e2de6b9c'/>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='a01064f4'>
      <parameter type-id='8061bf54'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='8f92235e'/>
    </function-type>
    <function-type size-in-bits='64' id='2ea97d28'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='bcd9a893'>
      <parameter type-id='f6b2bbe2'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='688e69d3'>
      <parameter type-id='8cbf37ae'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='78a51fa7'>
      <parameter type-id='8cbf37ae'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='ef3129df'>
      <parameter type-id='1c45627a'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='a22e1b41'>
      <parameter type-id='0c075f1c'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='9b7d69df'>
      <parameter type-id='5b9cd00e'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='dc898517'>
      <parameter type-id='2fb231fe'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='11e0ba7f'>
      <parameter type-id='840df2d2'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='58a6170a'>
      <parameter type-id='2943de2d'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c10e41fd'>
      <parameter type-id='d3d907a8'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='eb451a5f'>
      <parameter type-id='698d5dae'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='ef5dfcc0'>
      <parameter type-id='983571a3'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c24417f9'>
      <parameter type-id='7acd98a2'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='96ccc767'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='25576a60'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='60d93f92'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='19650e8d'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='5ba33c67'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='8994496b'>
      <parameter type-id='f6b2bbe2'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='8505d1b1'>
      <parameter type-id='8cbf37ae'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='01e817ad'>
      <parameter type-id='2fb231fe'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='67dcaa81'>
      <parameter type-id='2fb231fe'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
</abi-corpus>
