def archive_of_member(wildcards):
    key = f"sources.declared.{wildcards.source}.archive"
    return plan.sources.one(CONFIG.sources.declared[wildcards.source].archive, key)


def file_of_ids(wildcards):
    """The user's file of PMCIDs, if the source has one."""
    ids = getattr(CONFIG.sources.declared[wildcards.source], "ids", None)
    return [plan.sources.local(ids, f"sources.declared.{wildcards.source}.ids")] if ids else []


def listing_of_collection(wildcards):
    return plan.sources.earlier_listing(wildcards.source) or output_of("list_collection", source=wildcards.source)


def collection_in_shards(wildcards):
    """`sources.declared.{source}`, with no more shards than it has files."""
    source = CONFIG.sources.declared[wildcards.source]
    return as_argument(source.model_dump(exclude={"licence", "credit"}) | {"shards": source.shard_count})
