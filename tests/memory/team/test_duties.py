async def owned(chat, user="ana"):
    duties = await chat.core.duties.in_group(await chat.view(user, "eng"))
    return sorted((duty.owner.id, duty.what) for duty in duties)


async def test_duties_come_from_the_groups_memories_and_from_members_own(chat):
    await chat.mention("ana", "eng", "remember: <@ben> owns the kiln")
    await chat.mention("ana", "eng", "remember: Cho is in charge of payroll")
    await chat.mention("ben", "eng", "remember: I look after the van here")
    await chat.dm("ben", "remember: I look after the allotment")
    await chat.mention("ana", "ops", "remember: I look after the pager here")

    assert await owned(chat) == [("ben", "the kiln"), ("ben", "the van here"), ("cho", "payroll")]
    assert await owned(chat, "dev") == []
