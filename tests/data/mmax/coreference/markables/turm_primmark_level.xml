<markables xmlns="www.eml.org/NameSpaces/primmark">
<markable id="markable_1" span="word_1,word_2" anaphor_antecedent="empty"/>
<markable id="markable_2" span="word_7" anaphor_antecedent="markable_1"/>
<markable id="markable_3" span="word_9" anaphor_antecedent="secmark:markable_1"/>
</markables>
